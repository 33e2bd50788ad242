-- What people asked in a case's thread, each with its answer once it has one.
create table questions (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  answered boolean not null,
  body jsonb not null,
  primary key (case_id, number)
);
create index questions_open on questions (case_id) where not answered;

-- A hunt is a thread of questions with no alert. It is not counted as a case.
alter table cases add column is_hunt boolean not null default false;
create or replace function tallies_of(r cases) returns setof tallies language sql stable as $$
  select * from tally('cases', jsonb_build_object('state', r.state, 'needsPerson', r.needs_person is not null))
  where not r.is_hunt
$$;

-- The message whose link opened the case, as CHANNEL:TS.
alter table cases add column linked_from text;
create unique index cases_linked on cases (linked_from, channel) where linked_from is not null;
