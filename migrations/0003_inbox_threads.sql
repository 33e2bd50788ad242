-- Finds the replies that arrived before their alert.
create index inbox_threads on inbox (channel, (event ->> 'threadTs'));
