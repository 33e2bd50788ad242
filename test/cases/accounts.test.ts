import { expect, it } from "vitest";
import { accountName, accountOf, isPersonal, loginOf } from "../../src/domain/subject.js";

it.each([
  // As written, to search for, the login, and for telling whom a case is about.
  ["Maya", "Maya", "maya", "maya"],
  ["CORP\\Maya", "Maya", "maya", "maya"],
  ["Maya.Lin@acme.example", "Maya.Lin@acme.example", "maya.lin", "maya.lin@acme.example"],
  ["arn:aws:sts::1:assumed-role/Admin/maya@acme.example", "maya@acme.example", "maya", "maya@acme.example"],
  ["oidc:maya", "oidc:maya", "oidc:maya", "maya"],
  ["system:serviceaccount:a:b", "system:serviceaccount:a:b", "system:serviceaccount:a:b", "b"],
  ["@maya", "@maya", "@maya", "@maya"],
  ["CORP\\", "CORP\\", "corp\\", ""],
  ["", "", "", ""],
])("reads the account %j", (written, ...read) => {
  expect([accountName(written), loginOf(written), accountOf(written)]).toEqual(read);
});

it("tells a person's account from a machine's or a shared one", () => {
  const people = ["oidc:maya", "CORP\\Maya", "maya@acme.example"];
  const others = ["", "@maya", "CORP\\", "DB-1$", "1000", "CORP\\Administrator", "arn:aws:iam::1:root"];
  expect([...people, ...others].filter(isPersonal)).toEqual(people);
});
