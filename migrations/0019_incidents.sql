-- An incident is the cases with one incident_id, which is the id of the case whose thread holds its summary.
-- It is no foreign key, so any case can be deleted.
alter table cases add column incident_id integer, add column links jsonb not null default '{}',
  add column incident_due timestamptz;
create index cases_incident on cases (incident_id) where incident_id is not null;
create index cases_incident_rule on cases (rule, created_at) where incident_id is not null;
create index cases_incident_due on cases (incident_due) where incident_due is not null;
create index cases_values on cases using gin ((links -> 'values') jsonb_path_ops);

-- Every edition of a summary, since an approval covers only what its giver was shown.
create table summaries (
  case_id integer not null references cases on delete cascade,
  number integer not null,
  body jsonb not null,
  shown_at timestamptz,
  primary key (case_id, number)
);
create index outbox_summaries on outbox (ts) where message_key = 'incident';
