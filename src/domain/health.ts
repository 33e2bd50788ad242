/** One line of `casethread doctor`. */
export interface HealthCheck {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  /** What to do about it. Present unless the status is `ok`. */
  fix?: string;
}
