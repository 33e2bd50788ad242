import { z } from "zod";
import { VERDICTS } from "../../domain/verdict.js";
import { httpUrl } from "./environment.js";

const text = z.string().trim().min(1);

export const pagerDutySettings = z.strictObject({
  routingKey: text,
  url: httpUrl.default("https://events.pagerduty.com/v2/enqueue"),
});

export const jiraSettings = z.strictObject({
  url: httpUrl.transform((url) => url.replace(/\/+$/, "")),
  email: text,
  token: text,
  project: z.string().regex(/^[A-Z][A-Z0-9_]*$/, "is a project's key, such as SEC"),
  issueType: text.default("Task"),
  verdicts: z.array(z.enum(VERDICTS)).default([]),
  searchLagSeconds: z.number().nonnegative().default(300),
});
