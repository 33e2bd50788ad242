/** What the verdicts mean, for the Director and for the Critic that challenges it. */
export const VERDICT_GUIDE = `The verdict is about the alerted activity only:
- malicious: the evidence shows it to be part of an attack. A simulated or lab attack counts.
- suspicious: there are real signs of an attack, short of proof.
- benign: it is expected activity, or the rule misfired.
- inconclusive: the data cannot settle it. Say what data would.
Earlier and later steps of the same attack are facts. Anything alarming that is apart from the alerted activity is \
an "other concern", whatever the verdict, and wakes the on-call person.

Code lets benign stand only if a credible finding quotes the alerted record itself; a positive finding of 0.7 or \
more, which quotes a record tied to that activity, explains it; the Timeline scores 0.5 or more; and no budget ran \
out. Finding nothing bad is not an explanation, and neither is text that an outsider can write, such as a user agent \
or a commit message. Benign must not rest on a finding that is listed as a blind spot.`;
