import { ExpressReceiver } from "@slack/bolt";
import { Router } from "express";
import type { Logger } from "../../domain/logger.js";
import { vendorLogger } from "../vendor-logger.js";
import type { Transport } from "./transport.js";

const ENDPOINT = "/slack/events";

/** Opens no port. The router checks signatures on the raw body, so mount it before any body parser. */
export function httpTransport(signingSecret: string, logger: Logger): Transport {
  let open = false;
  const router = Router();
  router.post(ENDPOINT, (_request, response, next) => {
    if (open) next();
    else response.sendStatus(503);
  });
  const receiver = new ExpressReceiver({
    signingSecret,
    router,
    endpoints: ENDPOINT,
    logger: vendorLogger(logger),
  });
  return {
    receiver,
    router,
    start: async () => {
      open = true;
    },
    connected: () => open,
    stop: async () => {
      open = false;
    },
  };
}
