import { sql } from "kysely";
import { expect, it } from "vitest";
import { createStore } from "../../src/store/index.js";
import { useDatabase } from "../support/database.js";

const database = useDatabase();

async function openedHome() {
  const { db } = database();
  const store = createStore(db);
  const post = () => sql`select nextval('outbox_position')`.execute(db);
  await post();
  await store.homes.opened("U1");
  return {
    homes: store.homes,
    post,
    due: async () => (await store.dueWork()).map(({ queue, key }) => `${queue} ${key}`),
    pass: (time: string) =>
      sql`update homes set opened_at = opened_at - ${time}::interval, not_before = not_before - ${time}::interval`.execute(
        db,
      ),
  };
}

it("is due when opened, and again after a post, for an hour", async () => {
  const { homes, due, post, pass } = await openedHome();
  expect(await due()).toEqual(["home U1"]);
  await homes.redraw("U1", async () => "first");
  await pass("1 minute");
  expect(await due()).toEqual([]);
  await post();
  expect(await due()).toEqual(["home U1"]);
  await pass("1 hour");
  expect(await due()).toEqual([]);
});

it("waits a second for each viewer, and misses no post that was made while it was drawn", async () => {
  const { homes, due, post, pass } = await openedHome();
  await sql`insert into homes (user_id, not_before) select n, 'infinity' from generate_series(2, 600) n`.execute(
    database().db,
  );
  await homes.redraw("U1", () => post().then(() => "first"));
  await pass("5 minutes");
  expect(await due()).toEqual([]);
  await pass("5 minutes");
  expect(await due()).toEqual(["home U1"]);
});

it("forgets what Slack shows when a drawing fails, and tries again later", async () => {
  const { homes, due, pass } = await openedHome();
  const given: (string | null)[] = [];
  const draw = async ({ hash }: { hash: string | null }) => (given.push(hash), "view");
  await homes.redraw("U1", draw);
  await homes.redraw("U1", draw);
  await expect(homes.redraw("U1", () => Promise.reject(new Error("No answer.")))).rejects.toThrow(
    "No answer.",
  );
  expect(await due()).toEqual([]);
  await pass("1 minute");
  expect(await due()).toEqual(["home U1"]);
  await homes.redraw("U1", draw);
  expect(given).toEqual([null, "view", null]);
});

it("keeps a page that is turned while it is drawn, until the person has been away", async () => {
  const { homes, due, pass } = await openedHome();
  const given: object[] = [];
  const draw = () => homes.redraw("U1", async ({ pages }) => (given.push(pages), "view"));
  await homes.redraw("U1", () => homes.opened("U1", { waiting: 3 }).then(() => "first"));
  expect(await due()).toEqual(["home U1"]);
  await homes.opened("U1");
  await draw();
  await pass("2 hours");
  await homes.opened("U1");
  await draw();
  expect(given).toEqual([{ waiting: 3 }, {}]);
});
