import type { App } from "@slack/bolt";
import { z } from "zod";
import { INVESTIGATE_FORM, messageModal, readInvestigateForm } from "../blocks/index.js";
import { within } from "../deadline.js";
import { ACK_DEADLINE_MS } from "./answer.js";
import type { Context } from "./context.js";
import { start, type StartResult } from "./starting.js";

const TITLE = "Investigate";

const submissionSchema = z.object({
  user: z.object({ id: z.string() }),
  view: z.object({ id: z.string(), state: z.object({ values: z.record(z.string(), z.unknown()) }) }),
});

export function handleForm(app: App, context: Context): void {
  app.view(INVESTIGATE_FORM, async ({ body, ack }) => {
    const { user, view } = submissionSchema.parse(body);
    // Keyed on the view, so sending it again after a write that only seemed to fail opens no second case.
    const result = submit(context, `form:${view.id}`, user.id, body.view);
    const ready = await within(ACK_DEADLINE_MS, result);
    if (ready === null) {
      await ack({ response_action: "update", view: messageModal(TITLE, "Working on it…") });
      await context.client.views.update({ view_id: view.id, view: messageModal(TITLE, (await result).text) });
    } else if (ready.value.accepted) {
      await ack();
    } else {
      // Shown under the input, so that what was typed is kept.
      const [input = ""] = Object.keys(view.state.values);
      await ack({ response_action: "errors", errors: { [input]: ready.value.text } });
    }
  });
}

async function submit(context: Context, key: string, user: string, view: unknown): Promise<StartResult> {
  const form = readInvestigateForm(view);
  if (!form?.text) return { accepted: false, text: "Paste an alert, or describe what you saw." };
  return start(context, key, { kind: "start", user, ...form });
}
