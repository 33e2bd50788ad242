# Casethread with its own Postgres. docs/operations.md explains the set-up.
name: casethread

x-casethread: &casethread
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://casethread@postgres/casethread
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set it in .env}
    # These win over a .env that was written for a run outside the container.
    HOST: 0.0.0.0
    PORT: "3000"
    CASETHREAD_DATA_DIR: /data
  volumes:
    - data:/data
    - ./config:/config:ro
    - ${LOGS_FOLDER:-./logs}:/logs:ro
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # Casethread gives itself 30 seconds to stop.
  stop_grace_period: 35s
  read_only: true
  tmpfs: /tmp
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *casethread
    ports:
      - 127.0.0.1:${PORT:-3000}:3000

  worker:
    <<: *casethread
    profiles: [workers]
    command: worker
    # A worker listens on no port.
    healthcheck:
      disable: true

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: casethread
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, casethread]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
