import express, { type Router } from "express";
import type { DashboardReader } from "../../domain/dashboard.js";
import { packagePath } from "../../domain/paths.js";
import { dataRouter } from "./data.js";

const PAGE = packagePath("dist/web/page");
const PLACES = ["/dashboard", "/dashboard/overview", "/dashboard/cases/:id"];

/** The page, its assets and its data. It has no guard of its own, so it must be mounted behind one. */
export function dashboardRouter(reader: DashboardReader): Router {
  const router = express.Router();
  router.get(PLACES, (_request, response) => {
    response.sendFile("index.html", { root: PAGE }, (error) => {
      if (!error || response.headersSent) return;
      response.status(503).type("text").send("The dashboard is not built. Run: npm run build");
    });
  });
  router.use("/dashboard/assets", express.static(`${PAGE}/assets`, { immutable: true, maxAge: "1y" }));
  return router.use("/api/dashboard", dataRouter(reader));
}
