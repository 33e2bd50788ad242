-- What approvers have taught. A fact that is forgotten stays on record.
create table facts (
  id integer generated always as identity primary key,
  text text not null,
  names jsonb not null,
  author jsonb not null,
  author_accounts jsonb not null,
  channel text not null,
  is_private boolean not null,
  at timestamptz not null,
  ends_at timestamptz,
  forgotten_by jsonb
);
create unique index facts_once on facts (channel, md5(text)) where forgotten_by is null;

-- The facts that the case saw, whom it is about, and its question to the employee.
alter table cases add column people jsonb not null default '{}';
-- When the employee's silence is to be reported.
alter table cases add column answer_due timestamptz;
create index cases_answer_due on cases (answer_due) where answer_due is not null;
create index cases_employee on cases ((people -> 'employee' ->> 'token'))
  where people -> 'employee' ->> 'token' is not null;

-- Set when the reply's author was an approver.
alter table replies add column approver jsonb;
