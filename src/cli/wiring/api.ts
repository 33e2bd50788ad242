import type { Router } from "express";
import { createEventLog } from "../../store/case-events.js";
import { searchCases } from "../../store/case-search.js";
import { createSubmissions } from "../../store/submissions.js";
import { apiRouter } from "../../web/api/index.js";
import { createStreams } from "../../web/api/streams.js";
import type { Context } from "./database.js";
import type { Workers } from "./workers.js";

export function startApi({ settings, logger, closers }: Context, workers: Workers): Router {
  const { database, store, redactor, chat } = workers;
  const log = createEventLog(database.db);
  const streams = createStreams(log, logger);
  closers.add(() => streams.close());

  return apiRouter({
    services: {
      writer: store.writer,
      submissions: createSubmissions(database.db),
      redactor,
      directory: chat?.slack.chat ?? null,
      access: settings.access,
      mode: settings.models ? "team" : "sweep",
      groupWindowMs: settings.groupMinutes * 60_000,
    },
    cases: store.cases,
    search: (query) => searchCases(database.db, query),
    log,
    streams,
    logger,
  });
}
