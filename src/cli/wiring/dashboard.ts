import type { Router } from "express";
import { createDashboardReader } from "../../store/dashboard.js";
import { dashboardRouter } from "../../web/dashboard/index.js";
import type { Workers } from "./workers.js";

export function startDashboard({ database }: Workers): Router {
  return dashboardRouter(createDashboardReader(database.db));
}
