# Two replicas on PostgreSQL, behind nginx, which ends TLS. docs/running/deploy.md shows how to make the
# secrets.
name: runproof

x-replica: &replica
  image: runproof
  restart: unless-stopped
  environment:
    RUNPROOF_STORE_FILE: /run/secrets/store_url
    RUNPROOF_ADMIN_KEY_FILE: /run/secrets/admin_key
    RUNPROOF_TRUST_HEADER: X-Forwarded-For
  secrets: [store_url, admin_key]
  networks: [front, back]
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  tmpfs: [/tmp] # for confined runners
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 30s
  cpus: 2
  mem_limit: 1g

services:
  # Only one builds the image: two builds at once would race for its tag.
  runproof-1:
    <<: *replica
    build: ../..
  runproof-2:
    <<: *replica
    pull_policy: never

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 443:443
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    secrets: [tls_certificate, tls_key]
    networks: [front]
    depends_on:
      # nginx looks the replicas' addresses up when it starts, so it restarts with them.
      runproof-1: { condition: service_healthy, restart: true }
      runproof-2: { condition: service_healthy, restart: true }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: runproof
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
    secrets: [postgres_password]
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=runproof]
      interval: 2s
      retries: 30

networks:
  front:
    # Otherwise Docker relays IPv6 players from the bridge's own address, and they share one limit.
    enable_ipv6: true
  back:
    internal: true

volumes:
  postgres:

secrets:
  admin_key: { file: secrets/admin_key }
  postgres_password: { file: secrets/postgres_password }
  store_url: { file: secrets/store_url }
  tls_certificate: { file: secrets/tls.crt }
  tls_key: { file: secrets/tls.key }
