import type { Router } from "express";
import type { DashboardReader } from "../../domain/dashboard.js";
import { builtPage } from "../built-page.js";
import { dataRouter } from "./data.js";

export const PLACES = [
  "/dashboard",
  "/dashboard/overview",
  "/dashboard/cases/:id",
  "/dashboard/incidents/:id",
];

/** The page, its assets and its data. It has no guard of its own, so it must be mounted behind one. */
export function dashboardRouter(reader: DashboardReader, acts: (reader: DashboardReader) => Router): Router {
  return builtPage("dashboard", "dist/web/page", "/dashboard", PLACES).use(
    "/api/dashboard",
    dataRouter(reader),
    acts(reader),
  );
}
