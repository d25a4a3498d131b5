# Postgres with pgvector, initialised:
#   POSTGRES_PASSWORD=... docker compose -f docker/compose.yaml up --detach
name: linkorgs

services:
  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_DB: orgs
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?choose a password}
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    shm_size: 1gb # Parallel HNSW builds need more than Docker's 64 MB.
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first, temporary server listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres, --dbname=orgs]
      interval: 2s
      retries: 30

  # Runs `init` and exits. Any other command: docker compose run --rm linkorgs status
  linkorgs:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [init]
    environment:
      LINKORGS_DB: postgresql://postgres@postgres/orgs
      PGPASSWORD: *password
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  data:
