import { describeByNames } from "./generic.js";
import type { Kind } from "./kind.js";

export const anyJson: Kind = { format: "json", describe: describeByNames };
