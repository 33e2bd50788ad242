import { useRef } from "react";
import useSWR from "swr";
import { z } from "zod";
import type { PageSession } from "../../domain/dashboard.js";
import { parseJson } from "../../domain/json.js";
import { reveal } from "./reveal.js";

export const RETRY_MS = 3000;

const refusal = z.object({ error: z.string() });

/** The server answered, and said why not. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

/** Undefined for what is not JSON. */
export function parsed(text: string): unknown {
  return parseJson(text, (_name, value) => (typeof value === "string" ? reveal(value) : value));
}

/** All text that the page shows comes in here. */
async function request<T>(path: string, schema: z.ZodType<T>, init?: RequestInit): Promise<T> {
  const response = await fetch(path, init).catch(() => {
    throw new Error("Casethread is not answering.");
  });
  // The server then puts its sign-in form at this address.
  if (response.status === 401) location.reload();

  const body = parsed(await response.text());
  if (response.ok) {
    const answer = schema.safeParse(body);
    if (answer.success) return answer.data;
    throw new Error("The server's answer was not understood. Reload the page.");
  }
  const why = refusal.safeParse(body).data?.error ?? `Casethread answered with status ${response.status}.`;
  throw response.status < 500 ? new Refusal(why) : new Error(why);
}

export function post<T>(path: string, schema: z.ZodType<T>, body: object): Promise<T> {
  const headers = { "content-type": "application/json" };
  return request(path, schema, { method: "POST", headers, body: JSON.stringify(body) });
}

/** For a request that must count once. There is no `randomUUID` over plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function useSession(): PageSession | undefined {
  return useRecord<PageSession>("session").data;
}

export interface Loaded<T> {
  /** The last good answer, which stays through an outage. */
  data?: T;
  isLoading: boolean;
  error?: string;
  /** Asking again would not help. */
  isRefused: boolean;
  reload: () => Promise<unknown>;
}

/** Reads a record under /api/dashboard. One that is refreshed also stays on show while another path loads. */
export function useRecord<T extends object>(path: string, refreshInterval = 0): Loaded<T> {
  const retry = useRef<number>(undefined);
  // The server of this same build sends the records of `domain` as they are.
  const read = (url: string): Promise<T> =>
    request(
      url,
      z.custom<T>((value) => value instanceof Object),
    );
  const { data, error, isLoading, mutate } = useSWR<T, Error>(`/api/dashboard/${path}`, read, {
    refreshInterval,
    keepPreviousData: refreshInterval > 0,
    revalidateOnFocus: refreshInterval > 0,
    focusThrottleInterval: 0,
    dedupingInterval: 0,
    // SWR's own pauses grow to many minutes, and the page would stay out of date long after an outage.
    onErrorRetry(failure, _key, _config, again, options) {
      clearTimeout(retry.current);
      if (!(failure instanceof Refusal))
        retry.current = window.setTimeout(() => void again(options), RETRY_MS);
    },
  });
  const isRefused = error instanceof Refusal;
  return { data: isRefused ? undefined : data, isLoading, error: error?.message, isRefused, reload: mutate };
}
