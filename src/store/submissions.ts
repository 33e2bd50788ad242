import type { FindSubmission } from "../domain/submission.js";
import type { Db } from "./tables.js";

export function submissionFinder(db: Db): FindSubmission {
  return (keyHash) =>
    db
      .selectFrom("cases")
      .select(["id as caseId", "request_hash as requestHash"])
      .where("key_hash", "=", keyHash)
      .$narrowType<{ requestHash: string }>()
      .executeTakeFirst();
}
