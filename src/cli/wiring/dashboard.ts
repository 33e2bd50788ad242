import { Router } from "express";
import type { Workers } from "./workers.js";

export function startDashboard(_workers: Workers): Router {
  return Router();
}
