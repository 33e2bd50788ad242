-- A folded post is kept back, in its place, in case its case unfolds.
alter table outbox drop constraint outbox_state_check,
  add constraint outbox_state_check check (state in ('pending', 'folded', 'sent', 'undeliverable'));

-- Each class of post has ten priorities, to order it by severity.
update outbox set priority = priority * 10 where state = 'pending';
-- This finds a backlog, and the post that has waited longest.
create index outbox_waiting on outbox (channel, method, position) where state = 'pending';
drop index outbox_pending;

alter table inbox add column urgency integer not null default 0;
create index inbox_next on inbox (channel, urgency desc, id) where state = 'pending';
drop index inbox_pending;
