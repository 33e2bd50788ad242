-- Facts about this installation: the workspace it belongs to, and the key of its redaction hashes.
create table settings (
  name text primary key,
  value text not null
);

create table cases (
  id integer generated always as identity primary key,
  state text not null default 'queued' check (
    state in ('queued', 'investigating', 'awaiting_approval', 'approved', 'rejected', 'stopped', 'failed')
  ),
  title text not null,
  rule text not null,
  alert text not null,
  alert_cut integer not null,
  severity text not null,
  channel text,
  thread_ts text,
  started_by jsonb,
  mode text not null,
  phase text not null default 'discovery',
  version integer not null default 1,
  turn integer not null default 1,
  leaning text,
  verdict text,
  needs_person text,
  end_reason text,
  -- Raised by every claim and every stop. A worker writes only while it holds the present value.
  lease integer not null default 0,
  -- Claims in a row since the number of stored calls was last seen to grow.
  stalls integer not null default 0,
  calls_at_claim integer not null default 0,
  -- For a sender's alert: what its repeats and its resolved notice have in common with it, and when it was sent.
  fingerprint text,
  subject text,
  alerted_at timestamptz,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now(),
  unique (channel, thread_ts)
);
create index cases_running on cases (id) where state in ('queued', 'investigating');
create index cases_fingerprint on cases (fingerprint, alerted_at);
create index cases_subject on cases (subject, alerted_at);

-- Later messages that said the same as a case's alert.
create table repeats (
  channel text not null,
  ts text not null,
  case_id integer not null references cases on delete cascade,
  primary key (channel, ts)
);
create index repeats_case on repeats (case_id);

create table journal_entries (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  type text not null,
  priority text not null,
  text text not null,
  follow_ups jsonb not null,
  citations jsonb not null,
  phase text not null,
  round integer not null,
  author jsonb,
  at timestamptz not null default clock_timestamp()
);
create index journal_entries_case on journal_entries (case_id, id);

create table rounds (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  version integer not null,
  phase text not null,
  mode text not null,
  questions jsonb not null,
  answers jsonb not null,
  review text,
  packets jsonb not null,
  primary key (case_id, number)
);

-- The Timeline as it stood at the end of each round.
create table timelines (
  case_id integer not null,
  round integer not null,
  summary text not null,
  score double precision not null,
  gaps jsonb not null,
  primary key (case_id, round),
  foreign key (case_id, round) references rounds on delete cascade
);

create table timeline_events (
  case_id integer not null,
  round integer not null,
  position integer not null,
  at timestamptz not null,
  text text not null,
  finding_ids jsonb not null,
  is_alert boolean not null,
  inferred boolean not null,
  primary key (case_id, round, position),
  foreign key (case_id, round) references timelines on delete cascade
);

-- Finding number 3 is F3.
create table findings (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  round integer not null,
  expert text not null,
  claim text not null,
  kind text not null,
  citations jsonb not null,
  verified boolean not null,
  problems jsonb not null,
  score double precision,
  reason text not null,
  primary key (case_id, number),
  check (verified or score = 0)
);

-- Every tool call, refused ones too. Number 3 is E3.
create table evidence (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  step text not null,
  role text not null,
  round integer not null,
  toolset text,
  tool text not null,
  arguments text not null,
  status text not null,
  code text,
  row_count integer not null,
  truncated boolean not null,
  -- json, not jsonb, which would reorder the fields that quotes are checked against.
  rows json not null,
  notes jsonb not null,
  duration_ms integer not null,
  at timestamptz not null default clock_timestamp(),
  primary key (case_id, number),
  unique (case_id, step)
);

create table model_calls (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  step text not null,
  version integer not null,
  task text not null,
  role text not null,
  model text not null,
  outcome text not null,
  input_tokens integer not null,
  output_tokens integer not null,
  cost_usd double precision,
  started_at timestamptz not null,
  duration_ms integer not null,
  -- Null once it has passed the retention age.
  request json,
  reply json not null,
  unique (case_id, step)
);
create index model_calls_spending on model_calls (started_at) include (cost_usd);

-- Steps other than model and tool calls that a resumed investigation must not take again.
create table steps (
  case_id integer not null references cases on delete cascade,
  name text not null,
  value integer,
  primary key (case_id, name)
);

create table conclusions (
  case_id integer not null references cases on delete cascade,
  version integer not null,
  verdict text not null,
  escalate boolean not null,
  body jsonb not null,
  at timestamptz not null,
  primary key (case_id, version)
);

create table replies (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  kind text not null,
  author jsonb not null,
  text text not null,
  ts text not null,
  read boolean not null,
  outcome jsonb,
  at timestamptz not null,
  primary key (case_id, number)
);
create index replies_unread on replies (case_id) where not read;

create table approvals (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  version integer not null,
  decision text not null,
  person jsonb not null,
  emoji text,
  at timestamptz not null default clock_timestamp(),
  withdrawn_at timestamptz,
  foreign key (case_id, version) references conclusions on delete cascade
);
create index approvals_case on approvals (case_id);
create unique index approvals_standing on approvals (case_id) where decision = 'approved' and withdrawn_at is null;

-- When people were last told about each subject: a host, a user, an address, the day's spending.
create table pings (
  entity text primary key,
  at timestamptz not null
);

create table inbox (
  id integer generated always as identity primary key,
  key text not null unique,
  channel text not null,
  event jsonb not null,
  state text not null default 'pending' check (state in ('pending', 'done', 'failed')),
  attempts integer not null default 0,
  not_before timestamptz not null default now(),
  error text,
  received_at timestamptz not null default now()
);
create index inbox_pending on inbox (channel, id) where state = 'pending';
-- These find a message's events, and the replies that arrived before their alert.
create index inbox_messages on inbox (channel, (event ->> 'ts'));
create index inbox_threads on inbox (channel, (event ->> 'threadTs'));

create sequence outbox_position;

create table outbox (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  channel text not null,
  post jsonb not null,
  -- A message that is edited has one row, which becomes pending again with each change.
  message_key text,
  state text not null default 'pending' check (state in ('pending', 'sent', 'undeliverable')),
  -- Which of Slack's rate limits it counts against.
  method text not null,
  -- It adds a message to the case's thread, so it waits for the earlier ones that do.
  ordered boolean not null,
  priority integer not null,
  position bigint not null default nextval('outbox_position'),
  -- The case changed after a worker took this row.
  stale boolean not null default false,
  takes integer not null default 0,
  -- Tries since the last success that may have reached Slack.
  attempts integer not null default 0,
  not_before timestamptz not null default now(),
  ts text,
  error text,
  created_at timestamptz not null default now(),
  unique (case_id, message_key)
);
create index outbox_next on outbox (channel, priority desc, position) where state = 'pending';
create index outbox_pending on outbox (case_id, id) where state = 'pending';
create index outbox_conclusions on outbox (ts) where message_key like 'conclusion:%';

-- Slack's Retry-After, for all workers to obey.
create table rate_limits (
  method text primary key,
  until timestamptz not null
);

create table webhooks (
  id integer generated always as identity primary key,
  case_id integer not null references cases on delete cascade,
  idempotency_key text not null,
  payload json not null,
  state text not null default 'pending' check (state in ('pending', 'sent', 'withdrawn')),
  attempts integer not null default 0,
  not_before timestamptz not null default now(),
  error text,
  created_at timestamptz not null default now()
);
create index webhooks_pending on webhooks (case_id, id) where state = 'pending';
