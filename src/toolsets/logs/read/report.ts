import { count } from "../../../domain/text.js";

const PLACES_SHOWN = 5;
const MAX_ASSUMPTIONS = 20;

/** What went wrong in a file and what was inferred. Callers pass no content that has not been redacted. */
export class Report {
  skipped = 0;
  /** What `skip` counts positions in. */
  unit: "line" | "row" = "line";
  private readonly skips = new Map<string, { total: number; places: number[] }>();
  private readonly otherGaps = new Map<string, string>();
  private readonly assumed = new Set<string>();

  /** `reason` completes "could not be read: ...". */
  skip(place: number, reason: string): void {
    this.skipped += 1;
    const entry = this.skips.get(reason) ?? { total: 0, places: [] };
    entry.total += 1;
    if (entry.places.length < PLACES_SHOWN) entry.places.push(place);
    this.skips.set(reason, entry);
  }

  /** A later sentence on the same topic replaces the earlier one. */
  gap(topic: string, sentence: string): void {
    this.otherGaps.set(topic, sentence);
  }

  assume(sentence: string): void {
    if (this.assumed.size < MAX_ASSUMPTIONS) this.assumed.add(sentence);
  }

  gaps(): string[] {
    const skips = [...this.skips].map(([reason, { total, places }]) => {
      const distinct = [...new Set(places)];
      const more = total > places.length ? " and later" : "";
      const where = `${this.unit}${distinct.length > 1 ? "s" : ""} ${distinct.join(", ")}${more}`;
      return `${count(total, "record")} could not be read: ${reason} (${where}).`;
    });
    return [...this.otherGaps.values(), ...skips];
  }

  assumptions(): string[] {
    return [...this.assumed];
  }
}
