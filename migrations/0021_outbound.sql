-- Every call to an outside service waits in `webhooks`.
alter table webhooks
  add column kind text not null default 'webhook',
  add column refusals integer not null default 0,
  drop constraint webhooks_state_check,
  add constraint webhooks_state_check check (state in ('pending', 'sent', 'withdrawn', 'refused'));

-- The open pages. Each case that has escalated holds its incident's, which is resolved when none holds it.
create table pages (
  case_id integer not null references cases on delete cascade,
  key text not null,
  cause text not null,
  at timestamptz not null default now(),
  primary key (case_id, key)
);
create index pages_by_key on pages (key);

create table tickets (
  case_id integer primary key references cases on delete cascade,
  label text not null,
  issue text,
  -- When a request to create it was sent that may have landed.
  tried_at timestamptz,
  -- A hash of what it was last made to say.
  shown text,
  created_at timestamptz not null default now()
);
