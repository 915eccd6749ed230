# A Valkey and four workers: see docs/cluster.md.
services:
  valkey:
    image: valkey/valkey:8
    # It saves nothing, since a run's folder holds all that counts.
    command: [valkey-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD}"]
    ports: ["${REDIS_BIND:-127.0.0.1}:6379:6379"]
    restart: unless-stopped

  worker:
    build: .
    command: [worker, --redis, "redis://valkey:6379", --jobs, "${JOBS:-8}"]
    environment: [REDIS_PASSWORD, OPENAI_API_KEY, OPENAI_BASE_URL, ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL]
    depends_on: [valkey]
    deploy:
      replicas: 4
    init: true
    restart: unless-stopped
