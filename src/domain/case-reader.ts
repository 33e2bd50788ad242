import type { Case, CaseFile, CaseState } from "./case.js";
import type { Precedent } from "./checks.js";
import type { Evidence } from "./evidence.js";
import type { QueueReader } from "./queue.js";

export interface CaseFilter {
  states?: readonly CaseState[];
  channels?: readonly string[];
  limit: number;
}

export interface CaseReader extends QueueReader {
  read(caseId: number): Promise<CaseFile | undefined>;
  /** Newest first. */
  list(filter: CaseFilter): Promise<Case[]>;
  /** Every channel that has a case. */
  channels(): Promise<string[]>;
  /** The precedent that each rule's next alert would start from, newest first. */
  precedents(): Promise<Precedent[]>;
  /** The calls with these ids, or all of the case's, with their results. */
  evidence(caseId: number, ids?: readonly string[]): Promise<Evidence[]>;
}
