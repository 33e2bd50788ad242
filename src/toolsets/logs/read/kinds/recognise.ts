import type { Shape } from "../fields/shape.js";
import { cloudTrail, s3Events } from "./aws.js";
import type { Kind, KnownKind } from "./kind.js";
import { gitHub, kubernetes, microsoft365, okta, zeek } from "./services.js";
import { windows } from "./windows.js";

const KINDS: KnownKind[] = [cloudTrail, s3Events, kubernetes, microsoft365, okta, gitHub, windows, zeek];
const recognised = new WeakMap<Shape, Kind | null>();

export function recognise(shape: Shape): Kind | undefined {
  let kind = recognised.get(shape);
  if (kind === undefined) {
    kind = KINDS.find((candidate) => candidate.matches(shape)) ?? null;
    recognised.set(shape, kind);
  }
  return kind ?? undefined;
}
