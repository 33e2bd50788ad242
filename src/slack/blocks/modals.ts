import type { ModalView } from "@slack/types";
import { z } from "zod";
import { plainText } from "./draw.js";
import { fitView } from "./fit.js";
import { ESSENTIAL, item, type Layout } from "./layout.js";
import { LIMITS } from "./limits.js";
import { inline, multiline } from "./spans.js";

/** The form's callback id. */
export const INVESTIGATE_FORM = "casethread_investigate_form";

export function modal(title: string, layout: Layout): ModalView {
  return {
    type: "modal",
    title: plainText(inline(title, LIMITS.modalTitle).text || "Casethread"),
    close: plainText("Close"),
    blocks: fitView(layout),
  };
}

export function messageModal(title: string, text: string): ModalView {
  const body = multiline(text, LIMITS.textObject);
  const items = [item("line", ESSENTIAL, body.text === "" ? "(no text)" : body)];
  return modal(title, { groups: [{ items }] });
}

export function investigateForm(channel: string): ModalView {
  return {
    type: "modal",
    callback_id: INVESTIGATE_FORM,
    private_metadata: channel,
    title: plainText("Investigate"),
    submit: plainText("Start"),
    close: plainText("Cancel"),
    blocks: [
      {
        type: "input",
        block_id: "alert",
        label: plainText("What should be investigated?"),
        hint: plainText("Names, addresses and times help. The case gets its own thread in this channel."),
        element: {
          type: "plain_text_input",
          action_id: "text",
          multiline: true,
          max_length: LIMITS.input,
          placeholder: plainText("Paste an alert, or describe what you saw"),
        },
      },
    ],
  };
}

const submittedForm = z.object({
  private_metadata: z.string().min(1),
  state: z.object({
    values: z.object({ alert: z.object({ text: z.object({ value: z.string().nullish() }) }) }),
  }),
});

/** Null for a view that is not this form. The text is as typed, and may be empty. */
export function readInvestigateForm(view: unknown): { channel: string; text: string } | null {
  const form = submittedForm.safeParse(view).data;
  if (!form) return null;
  return { channel: form.private_metadata, text: form.state.values.alert.text.value?.trim() ?? "" };
}
