-- The page that the person is on in each list of their App Home.
alter table homes add column pages jsonb not null default '{}';

-- Each channel's latest digest. The next one replaces it, posted or not.
create table digests (
  channel text primary key,
  due_at timestamptz not null,
  done boolean not null,
  -- Tries that may have reached Slack.
  attempts integer not null default 0,
  not_before timestamptz not null default now(),
  -- Where the previous digest that was posted left off.
  since timestamptz
);

create index check_runs_retractions on check_runs (at) where occasion = 'recheck' and outcome = 'failed';
