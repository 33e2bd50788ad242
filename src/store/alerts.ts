// An alert, as the columns of its case.
import type { Selectable } from "kysely";
import { detailsOf } from "../alerts/alert.js";
import type { Alert } from "../domain/alert.js";
import type { Tables } from "./tables.js";
import { json } from "./values.js";

type Columns = Pick<Selectable<Tables["cases"]>, "title" | "rule" | "alert" | "alert_cut" | "severity">;
type Details = Pick<Selectable<Tables["cases"]>, "alert_details">;

export function alertColumns(alert: Alert): Columns & { alert_details: string } {
  const { title, rule, text, cut, severity, ...details } = alert;
  return { title, rule, alert: text, alert_cut: cut, severity, alert_details: json(details) };
}

export function alertOf(row: Columns & Details): Alert {
  const { alert: text, title, rule, severity, alert_cut: cut } = row;
  // Details that were stored without `growth` lack some quantities, and have others in another form.
  const details = row.alert_details?.growth === undefined ? detailsOf(text) : row.alert_details;
  return { text, title, rule, severity, cut, ...details };
}
