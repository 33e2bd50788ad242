// The address holds all that is on show, so every view can be linked to and Back always works.
import { useSyncExternalStore, type ComponentProps, type MouseEvent, type ReactNode } from "react";

export const CASES = "/dashboard";
export const OVERVIEW = "/dashboard/overview";

export function casePath(id: number): string {
  return `/dashboard/cases/${id}`;
}

/** Parameters that are empty are left out. */
export function withQuery(path: string, query: Record<string, string | number | null | undefined>): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

function subscribe(onChange: () => void): () => void {
  addEventListener("popstate", onChange);
  return () => removeEventListener("popstate", onChange);
}

export function useAddress(): URL {
  return new URL(useSyncExternalStore(subscribe, () => location.href));
}

export function navigate(to: string, how: "push" | "replace" = "push"): void {
  const isNewPage = new URL(to, location.href).pathname !== location.pathname;
  if (how === "push") history.pushState(null, "", to);
  else history.replaceState(null, "", to);
  dispatchEvent(new PopStateEvent("popstate"));
  if (isNewPage) scrollTo(0, 0);
}

export function Link({ href, ...rest }: ComponentProps<"a"> & { href: string }): ReactNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return <a href={href} onClick={follow} {...rest} />;
}
