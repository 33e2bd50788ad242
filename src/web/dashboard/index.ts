import type { Router } from "express";
import type { ActServices } from "../../cases/services.js";
import type { DashboardReader } from "../../domain/dashboard.js";
import type { Redactor } from "../../domain/redactor.js";
import { builtPage } from "../built-page.js";
import { actsRouter } from "./acts.js";
import { dataRouter } from "./data.js";

export const PLACES = [
  "/dashboard",
  "/dashboard/overview",
  "/dashboard/cases/:id",
  "/dashboard/incidents/:id",
];

/** The page, its assets and its data. It has no guard of its own, so it must be mounted behind one. */
export function dashboardRouter(reader: DashboardReader, services: ActServices, redactor: Redactor): Router {
  const page = builtPage("dashboard", "dist/web/page", "/dashboard", PLACES);
  return page.use("/api/dashboard", dataRouter(reader), actsRouter(reader, services, redactor));
}
