-- Who has taken the case, and why its thread holds only one message.
alter table cases add column owner jsonb;
alter table cases add column folded text;
