# One node with SQLite, on 127.0.0.1:8080. docs/running/deploy.md shows how to make the secret.
name: runproof

services:
  runproof:
    build: ../..
    image: runproof
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    environment:
      RUNPROOF_ADMIN_KEY_FILE: /run/secrets/admin_key
    secrets: [admin_key]
    volumes:
      - data:/data
    read_only: true
    tmpfs: [/tmp] # for confined runners
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    stop_grace_period: 30s

volumes:
  data:

secrets:
  admin_key:
    file: secrets/admin_key
