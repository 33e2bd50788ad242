-- Sign-in links and browsers' sessions, each by a hash of its secret. `user_id` is null for the API token's.
create table sessions (
  hash text primary key,
  user_id text,
  expires_at timestamptz not null
);

-- Who may see a case with no thread depends on every precedent of its rule, revoked or not.
create index precedents_ever on precedents (rule);
