// The address holds all that is on show, so every view can be linked to and Back always works.
import { useEffect, useState } from "react";
import type { AroundNavHandler } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { z } from "zod";

export const CASES = "/dashboard";
export const OVERVIEW = "/dashboard/overview";

export type Query = Record<string, string | number | null | undefined>;

export function casePath(id: number): string {
  return `/dashboard/cases/${id}`;
}

export function incidentPath(id: number): string {
  return `/dashboard/incidents/${id}`;
}

/** Parameters that are empty are left out. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

/** Wouter's `useSearchParams` decodes twice, which would turn a search for `%41` into one for `A`. */
export function useQuery(): URLSearchParams {
  return new URLSearchParams(useSearch());
}

/** A link to where we are adds no Back step, and another page starts at its top. */
export const aroundNav: AroundNavHandler = (navigate, to, options) => {
  const [here, there] = [new URL(location.href), new URL(to, location.href)];
  const pageOf = (url: URL): string => `${url.pathname} ${url.searchParams.get("cursor")}`;
  navigate(to, here.href === there.href ? { ...options, replace: true } : options);
  if (pageOf(here) !== pageOf(there)) scrollTo(0, 0);
};

const visit = z.object({ scrollY: z.number().optional(), openedDrawer: z.boolean().optional() }).catch({});

/** What is kept with this step of the browser's history. */
export const thisVisit = (): z.infer<typeof visit> => visit.parse(history.state);

/** The browser looks for the place that was left, or the section that is named, before there is data to draw. */
export function useScrollOnceLoaded(isLoaded: boolean): void {
  const [left] = useState(() => thisVisit().scrollY);
  useEffect(() => {
    if (!isLoaded) return undefined;
    const frame = requestAnimationFrame(() => {
      if (left === undefined) document.getElementById(location.hash.slice(1))?.scrollIntoView();
      else scrollTo(0, left);
    });
    const keep = (): void => history.replaceState({ ...thisVisit(), scrollY }, "");
    addEventListener("scrollend", keep);
    return () => {
      cancelAnimationFrame(frame);
      removeEventListener("scrollend", keep);
    };
  }, [isLoaded, left]);
}
