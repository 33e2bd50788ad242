-- A person's approval, in advance, of one rule's benign verdicts in one channel.
create table standing_approvals (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  rule text not null,
  channel text not null,
  giver jsonb not null,
  given_at timestamptz not null default clock_timestamp(),
  expires_at timestamptz not null,
  ended_at timestamptz,
  end_reason text
);
create index standing_approvals_rule on standing_approvals (rule) where ended_at is null;
create index standing_approvals_case on standing_approvals (case_id);

alter table approvals add column in_advance jsonb;
create index approvals_in_advance on approvals (at) where in_advance is not null;
