-- The actions that a case has proposed, with who confirmed each request and what came of it.
alter table cases add column actions jsonb not null default '[]';

alter table webhooks
  drop constraint webhooks_state_check,
  add constraint webhooks_state_check check (state in ('pending', 'sent', 'withdrawn', 'refused', 'unclear'));
