alter table cases
  -- Workers run such a case even if it has no thread, unlike one that a terminal is running.
  add column from_api boolean not null default false,
  -- Hashes of the request's idempotency key, and of what it asked for.
  add column key_hash text,
  add column request_hash text;
create unique index cases_key_hash on cases (key_hash) where key_hash is not null;

-- What the event stream has said about a case. It is written by those who watch, not by the investigation.
create table case_events (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  -- The thing that it describes, such as finding:F3. A later event with the same subject replaces it.
  subject text not null,
  hash text not null,
  event json not null,
  primary key (case_id, number)
);

-- So that counting failed calls does not read every result.
create index evidence_failed on evidence (toolset, code) where status in ('error', 'denied');
