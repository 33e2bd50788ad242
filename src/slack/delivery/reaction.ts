import { currentConclusion, type CaseFile } from "../../domain/case.js";
import { SIGNALS, caseSignal } from "../blocks/signal.js";
import { nullOn } from "../client.js";
import type { Destination } from "./destination.js";

const OUR_NAMES = Object.values(SIGNALS).map((signal) => signal.name);

/** Leaves exactly one reaction of ours on the root. Slack lets us remove only our own. */
export async function matchReaction(
  { client, channel }: Destination,
  rootTs: string,
  file: CaseFile,
): Promise<void> {
  const root = { channel, timestamp: rootTs };
  const wanted = caseSignal(file, currentConclusion(file)?.escalate ?? false).name;
  await nullOn(["already_reacted"], client.reactions.add({ ...root, name: wanted }));

  const answer = await nullOn(["missing_scope"], client.reactions.get(root));
  const present = answer ? (answer.message?.reactions ?? []).map(({ name }) => name) : OUR_NAMES;
  for (const name of OUR_NAMES.filter((ours) => ours !== wanted && present.includes(ours))) {
    await nullOn(["no_reaction"], client.reactions.remove({ ...root, name }));
  }
}
