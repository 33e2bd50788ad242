import { unique } from "../../domain/text.js";
import { factText } from "../../report/people.js";
import type { Message } from "../blocks/index.js";
import { factListMessage } from "../blocks/people.js";
import type { Context } from "./context.js";
import { channelsWhere } from "./visible-cases.js";

/** Those that hold `word`, from the channels where the person may investigate. */
export async function listFacts({ cases, access }: Context, user: string, word: string): Promise<Message> {
  const facts = (await cases.facts()).filter((fact) => factText(fact).toLowerCase().includes(word));
  const visible = await channelsWhere(
    unique(facts.map(({ channel }) => channel)),
    async (channel) =>
      (await access.mayRead(user, channel)) && (await access.mayInvestigate(user, channel)).allowed,
  );
  return factListMessage(facts.filter(({ channel }) => visible.includes(channel)));
}
