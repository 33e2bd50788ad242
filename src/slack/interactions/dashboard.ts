import { LINK_MINUTES, LINK_PATH } from "../../domain/sessions.js";
import { linkMessage, textMessage, type Message } from "../blocks/index.js";
import type { Context } from "./context.js";

const TO_SET = "ask whoever runs Casethread to set CASETHREAD_PUBLIC_URL.";
const LOOPBACK = /^http:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?::|$)/;

/** It must go only into an answer that Slack shows to this one person. */
export async function signInLink({ access, sessions, settings }: Context, user: string): Promise<Message> {
  const permission = await access.mayInvestigate(user, null);
  if (!permission.allowed) return textMessage(permission.reason);
  const { publicUrl } = settings;
  if (!publicUrl) return textMessage(`The dashboard has no address yet. To get a link, ${TO_SET}`);

  const url = `${publicUrl}${LINK_PATH}#${await sessions.newLink(user)}`;
  return linkMessage({ text: "Sign in to the dashboard", url }, [
    `The link works once, within ${LINK_MINUTES} minutes. Whoever uses it acts as you, so do not pass it on.`,
    ...(LOOPBACK.test(publicUrl) ? [`It opens only on Casethread's own machine. For others, ${TO_SET}`] : []),
  ]);
}
