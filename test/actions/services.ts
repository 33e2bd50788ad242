// PagerDuty's Events API v2 and Jira Cloud's REST API v3, as strict as their references.
import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { serve } from "../toolsets/loopback.js";

export const ROUTING_KEY = "0123456789abcdef0123456789abcdef";
export const JIRA_TOKEN = "jira-token-for-tests";

/** With `accept`, the request has its effect first. A `status` of 0 drops the connection. */
interface Fault {
  status: number;
  accept?: boolean;
  headers?: Record<string, string>;
  body?: object;
}
type Answer = [status: number, body?: object];

async function serveWithFaults(answer: (route: string, body: unknown, request: IncomingMessage) => Answer) {
  const [faults, requests]: [Fault[], string[]] = [[], []];
  const url = await serve((request, text, response) => {
    const route = `${request.method} ${request.url}`;
    requests.push(route);
    const fault = faults.shift();
    const isJson = text === "" || request.headers["content-type"] === "application/json";
    const usual = (): Answer => (isJson ? answer(route, text && JSON.parse(text), request) : [415]);
    if (fault?.accept) usual();
    const [status, body] = fault ? [fault.status, fault.body] : usual();
    if (status === 0) response.destroy();
    else
      response
        .writeHead(status, { "content-type": "application/json", ...fault?.headers })
        .end(JSON.stringify(body));
  });
  return { url, faults, requests };
}

const event = { routing_key: z.literal(ROUTING_KEY), dedup_key: z.string().min(1).max(255) };
const trigger = z.strictObject({
  ...event,
  event_action: z.literal("trigger"),
  payload: z.strictObject({
    summary: z.string().min(1).max(1024),
    source: z.string().min(1),
    severity: z.enum(["critical", "error", "warning", "info"]),
    custom_details: z.looseObject({}).optional(),
  }),
  client: z.string().optional(),
  links: z.array(z.strictObject({ href: z.url(), text: z.string().optional() })).optional(),
});
const events = z.union([trigger, z.strictObject({ ...event, event_action: z.literal("resolve") })]);

/** Each of `alerts` woke somebody. A trigger for a key that is open wakes nobody. */
export async function startPagerDuty() {
  const alerts: (z.infer<typeof trigger> & { isOpen: boolean })[] = [];
  const server = await serveWithFaults((route, body) => {
    if (route !== "POST /v2/enqueue") return [404];
    const { data, error } = events.safeParse(body);
    if (!data || JSON.stringify(body).length > 512_000)
      return [400, { status: "invalid event", message: "Event object is invalid", errors: [error?.message] }];
    const open = alerts.find(({ dedup_key: key, isOpen }) => isOpen && key === data.dedup_key);
    if (data.event_action === "trigger" && !open) alerts.push({ ...data, isOpen: true });
    if (data.event_action === "resolve" && open) open.isOpen = false;
    return [202, { status: "success", message: "Event processed", dedup_key: data.dedup_key }];
  });
  const config = { routingKey: ROUTING_KEY, url: `${server.url}/v2/enqueue` };
  return { ...server, alerts, config, open: () => alerts.map(({ isOpen }) => isOpen) };
}

const link = z.strictObject({ type: z.literal("link"), attrs: z.strictObject({ href: z.url() }) });
const texts = z.array(
  z.strictObject({ type: z.literal("text"), text: z.string().min(1), marks: z.array(link).optional() }),
);
const paragraph = z.strictObject({ type: z.literal("paragraph"), content: texts });
const listItem = z.strictObject({ type: z.literal("listItem"), content: z.array(paragraph).min(1) });
const block = z.union([
  paragraph,
  z.strictObject({
    type: z.literal("heading"),
    attrs: z.strictObject({ level: z.int().min(1).max(6) }),
    content: texts,
  }),
  z.strictObject({ type: z.enum(["bulletList", "orderedList"]), content: z.array(listItem).min(1) }),
]);
const edited = z.strictObject({
  summary: z.string().regex(/^[^\r\n]{1,255}$/),
  description: z
    .strictObject({ type: z.literal("doc"), version: z.literal(1), content: z.array(block) })
    .refine((doc) => JSON.stringify(doc).length <= 32_767, "CONTENT_LIMIT_EXCEEDED"),
});
const created = edited.extend({
  project: z.strictObject({ key: z.literal("SEC") }),
  issuetype: z.strictObject({ name: z.literal("Task") }),
  labels: z.array(z.string().regex(/^\S{1,255}$/)),
});
const search = z.strictObject({
  jql: z.string(),
  fields: z.array(z.string()),
  maxResults: z.int().min(1).max(5000),
});

/** A search shows no issue until `index` has been called. */
export async function startJira() {
  const issues: (z.infer<typeof created> & { key: string; isIndexed?: boolean })[] = [];
  const login = `Basic ${Buffer.from(`bot@example.com:${JIRA_TOKEN}`).toString("base64")}`;
  const wrong = (message?: string): Answer => [400, { errorMessages: [message], errors: {} }];
  const granted = new Set(["BROWSE_PROJECTS", "CREATE_ISSUES", "EDIT_ISSUES"]);

  const server = await serveWithFaults((whole, body, { headers }) => {
    if (headers.authorization !== login) return [401];
    const [route = "", query] = whole.replace(" /rest/api/3/", " ").split("?");
    if (route === "POST issue") {
      const { data, error } = z.strictObject({ fields: created }).safeParse(body);
      if (!data) return wrong(error.message);
      const key = `SEC-${issues.length + 1}`;
      return [201, { id: String(10_000 + issues.push({ ...data.fields, key })), key }];
    }
    if (route === "POST search/jql") {
      const label = /^labels = "([^"]+)"( ORDER BY created ASC)?$/.exec(
        search.safeParse(body).data?.jql ?? "",
      )?.[1];
      if (!label) return wrong("Error in the JQL Query");
      const found = issues.filter(({ labels, isIndexed }) => isIndexed && labels.includes(label));
      return [200, { issues: found.map(({ key }) => ({ id: "1", key })), isLast: true }];
    }
    if (route === "GET mypermissions") {
      const names = new URLSearchParams(query).get("permissions")?.split(",");
      const answers = names?.map((name) => [name, { havePermission: granted.has(name) }]);
      return answers ? [200, { permissions: Object.fromEntries(answers) }] : wrong("permissions is required");
    }
    if (route === "GET issue/createmeta/SEC/issuetypes") return [200, { issueTypes: [{ name: "Task" }] }];
    const issue = issues.find(({ key }) => route === `PUT issue/${key}`);
    if (!issue) return [route.endsWith(" search") ? 410 : 404];
    const { data, error } = z.strictObject({ fields: edited }).safeParse(body);
    if (!data) return wrong(error.message);
    Object.assign(issue, data.fields);
    return [204];
  });
  const config = { url: server.url, email: "bot@example.com", token: JIRA_TOKEN, project: "SEC" };
  return {
    ...server,
    issues,
    granted,
    config,
    index: () => issues.forEach((each) => (each.isIndexed = true)),
  };
}
