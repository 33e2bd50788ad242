// Jira Cloud's REST API, version 3.
import { z } from "zod";
import type { Verdict } from "../domain/verdict.js";
import { CallFailure, request, type Request } from "./request.js";

export interface JiraSettings {
  /** The site, with no slash at the end. */
  url: string;
  email: string;
  token: string;
  project: string;
  issueType: string;
  /** An incident with one of these gets an issue without being asked. */
  verdicts: Verdict[];
  /** How long a new issue may be missing from searches. */
  searchLagSeconds: number;
}

export interface IssueFields {
  summary: string;
  /** In Atlassian Document Format. */
  description: object;
}

export interface Jira {
  /** These two give the issue's key. */
  create(fields: IssueFields, label: string): Promise<string>;
  find(label: string): Promise<string | null>;
  update(key: string, fields: IssueFields): Promise<unknown>;
  /** Those of the permissions that the account lacks in the project. */
  lacking(permissions: readonly string[]): Promise<string[]>;
  issueTypes(): Promise<string[]>;
}

/** The key goes into addresses and links. */
const issue = z.object({ key: z.string().regex(/^\w{1,100}-\d{1,20}$/) });
const found = z.object({ issues: z.array(issue) });
const rights = z.object({ permissions: z.record(z.string(), z.object({ havePermission: z.boolean() })) });
const types = z.object({ issueTypes: z.array(z.object({ name: z.string() })) });

export function connectJira({ url, email, token, project, issueType }: JiraSettings): Jira {
  const login = Buffer.from(`${email}:${token}`).toString("base64");
  const headers = { authorization: `Basic ${login}`, accept: "application/json" };

  async function call<T>(
    method: Request["method"],
    path: string,
    answer: z.ZodType<T>,
    body?: object,
  ): Promise<T> {
    const sent = { method, url: `${url}/rest/api/3/${path}`, headers, body: JSON.stringify(body) };
    const text = await request({ ...sent, secrets: [login, token] });
    try {
      return answer.parse(JSON.parse(text || "null"));
    } catch {
      throw new CallFailure("The answer is not one that Jira gives.", "unclear");
    }
  }

  return {
    async create(content, label) {
      const place = {
        project: { key: project },
        issuetype: { name: issueType },
        labels: ["casethread", label],
      };
      return (await call("POST", "issue", issue, { fields: { ...content, ...place } })).key;
    },
    async find(label) {
      const query = { jql: `labels = "${label}" ORDER BY created ASC`, fields: ["key"], maxResults: 1 };
      return (await call("POST", "search/jql", found, query)).issues[0]?.key ?? null;
    },
    update: (key, fields) => call("PUT", `issue/${key}`, z.unknown(), { fields }),
    async lacking(wanted) {
      const path = `mypermissions?projectKey=${project}&permissions=${wanted.join()}`;
      const { permissions } = await call("GET", path, rights);
      return wanted.filter((name) => !permissions[name]?.havePermission);
    },
    async issueTypes() {
      const path = `issue/createmeta/${project}/issuetypes?maxResults=200`;
      return (await call("GET", path, types)).issueTypes.map(({ name }) => name);
    },
  };
}
