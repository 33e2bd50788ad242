import type { Router } from "express";
import { createEventLog } from "../../store/case-events.js";
import { searchCases } from "../../store/case-search.js";
import { createSessions } from "../../store/sessions.js";
import { createSubmissions } from "../../store/submissions.js";
import { channelsBehind } from "../../store/visibility.js";
import { guard } from "../../web/access/guard.js";
import { createPeople } from "../../web/access/people.js";
import { apiRouter } from "../../web/api/index.js";
import { createStreams } from "../../web/api/streams.js";
import type { Context } from "./database.js";
import type { Workers } from "./workers.js";

export function guardOf(
  { settings, logger }: Context,
  { database: { db }, store, chat }: Workers,
  token: string | null,
): Router {
  const channels = {
    all: () => store.cases.channels(),
    behind: (caseId: number) => channelsBehind(db, caseId),
  };
  const people = chat && createPeople(chat.slack.chat, settings.access, channels);
  return guard({ token, publicUrl: settings.publicUrl, sessions: createSessions(db), people }, logger);
}

export function startApi({ settings, logger, closers }: Context, workers: Workers): Router {
  const { database, store, redactor, chat } = workers;
  const log = createEventLog(database.db);
  const streams = createStreams(log, logger);
  closers.add(() => streams.close());

  return apiRouter({
    services: {
      writer: store.writer,
      submissions: createSubmissions(database.db),
      cases: store.cases,
      redactor,
      directory: chat?.slack.chat ?? null,
      access: settings.access,
      mode: settings.models ? "team" : "sweep",
      groupWindowMs: settings.groupMinutes * 60_000,
      incidentWindowMs: settings.incidentMinutes * 60_000,
    },
    cases: store.cases,
    search: (query) => searchCases(database.db, query),
    log,
    streams,
    logger,
  });
}
