export const DECIDE = `Choose the next phase.
- discovery: one more broad question to every Expert. Only while you still lack the basic picture.
- trace: pointed questions to chosen Experts, to close a gap or follow a lead or a reply.
- conclude: you can give the verdict, or more rounds would not help. One round is usually enough: a gap that would \
not change the verdict or the first steps belongs in the conclusion.
Only if a credible finding shows harm still under way, name it in escalateNow, which wakes the on-call person.`;

export const ASK_ALL = `Write one question for the Experts. Each sees only the alert, the opening, the Journal and its \
own data. In under 35 words, ask for just what is still needed to settle the verdict and the response in this \
round, and for nothing that the opening shows. One or two Experts can usually answer it. Name all the others as \
unneeded: you can still ask them later.`;

export const ASK_EACH = `Choose the Experts that can close the gaps that matter, and ask each its own question. An \
Expert sees only the alert, the opening, the Journal and its own data, so name the exact addresses, accounts, ids and times it \
should use.`;

export const DRAFT = `Draft the conclusion. It is read on a phone, in ten seconds: people see the headline, the \
summary, other concerns, the steps and the checks, and must open the rest. Use plain words, and no finding ids in the \
text. Name the accounts, hosts, programs, API calls and addresses as the records do, so that people can search for \
them. State nothing that the credible findings do not.`;

export const FINALISE = `The Critic has challenged your draft. Answer each directive, in order, by changing the \
conclusion or by saying why it stands, and give the whole final conclusion. Ask for another round only if an \
objection could change the verdict and the Experts' data could settle it; then note in the Journal what to ask.`;

export const ACTIONS = `Actions that you may propose, and the only values that they take. An approver decides, and you \
cannot run one. Propose one only if the findings show that its target is compromised or hostile`;

const TO_ANSWER = `If the findings or earlier answers settle it, write the answer in under 60 plain words, \
with the findings that it rests on and no Experts. If they ask to see rows or evidence, set showRows, and \
code attaches every row. If it needs the data, name each Expert whose data could hold the answer, and \
write the question in full, with the exact values and times that words like "this address" stand for.`;

export const FOLLOW_UP = `The case has been concluded, and there are new replies. Choose one:
- question: they ask for data, rows or an explanation. This leaves the verdict and its approval alone, so \
choose it whenever it will do. ${TO_ANSWER}
- vouch: they say, from their own knowledge, that the alerted activity was legitimate.
- reopen: they doubt the verdict, bring a new fact, or tell you to investigate a new lead.
- answer: they need a short response that rests on no finding.
- ignore: they need nothing from you, as with thanks.`;

export const QUESTION = `An engineer asks the question above. It does not steer the case. ${TO_ANSWER}`;

export const HUNT = `This is a hunt: there is no alert or verdict, and the text under Alert is only its \
first question.`;
