import { expect, it } from "vitest";
import { useDatabase } from "../support/database.js";
import { startWithSlack } from "./support.js";

const database = useDatabase();

it.each(["https://cases.example.test", ""])(
  "links the status card to its case's page, given %j",
  async (address) => {
    const product = await startWithSlack(database(), {
      script: null,
      env: { CASETHREAD_PUBLIC_URL: address },
    });
    const { root, file } = await product.concluded();
    const [card] = product.posts(root, "status");
    expect(JSON.stringify(card?.blocks)).toContain(
      `"url":"${address || product.url}/dashboard/cases/${file.id}"`,
    );
    expect(card?.text).not.toContain("dashboard");
  },
);
