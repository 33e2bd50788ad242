-- For a finding of absence: whether its source was recording.
alter table findings add column control jsonb;
-- It reports text in a record that addresses the investigator.
alter table findings add column injection boolean not null default false;

create table check_runs (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  version integer not null,
  occasion text not null,
  outcome text not null check (outcome in ('held', 'failed', 'not_run')),
  body jsonb not null,
  at timestamptz not null
);
create index check_runs_case on check_runs (case_id, id);

create table rechecks (
  case_id integer not null references cases on delete cascade,
  version integer not null,
  due_at timestamptz not null,
  done boolean not null default false,
  primary key (case_id, version, due_at)
);
create index rechecks_waiting on rechecks (due_at) where not done;

-- One row for each approval.
create table precedents (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  rule text not null,
  channel text,
  verdict text not null,
  headline text not null,
  corrections jsonb not null,
  checks jsonb not null,
  parameters jsonb not null,
  approved_by jsonb not null,
  approved_at timestamptz not null default clock_timestamp(),
  expires_at timestamptz not null,
  revoked_at timestamptz
);
create index precedents_rule on precedents (rule, id) where revoked_at is null;
create index precedents_case on precedents (case_id);

-- The precedent whose checks a case started from.
create table precedent_uses (
  case_id integer primary key references cases on delete cascade,
  precedent_id integer not null references precedents on delete cascade
);
