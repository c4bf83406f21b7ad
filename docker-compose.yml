# A team server. Run `sh docker/new-env.sh` once, then `docker compose up -d`. See docs/deployment.md.
name: montbench

x-logging: &logging
  driver: json-file
  options: {max-size: 20m, max-file: "5"}

x-montbench: &montbench
  logging: *logging
  build: {context: ., dockerfile: docker/Dockerfile}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-shared-settings: &shared-settings
  MONTBENCH_BROKER_URL: redis://:${REDIS_PASSWORD:?run sh docker/new-env.sh}@redis:6379/0
  MONTBENCH_LOG_FORMAT: json

x-worker-settings: &worker-settings
  <<: *shared-settings
  MONTBENCH_SERVER: http://api:8000
  MONTBENCH_TOKEN: ${MONTBENCH_WORKER_TOKEN:?run sh docker/new-env.sh}

x-worker: &worker
  <<: *montbench
  command: [celery, -A, montbench.workers, worker, --loglevel, info]
  environment: *worker-settings
  # A drained worker exits with 0, and should stay down.
  restart: on-failure
  # Celery's cold shutdown kills the tools and hands their tasks back. A warm one would wait hours for them.
  stop_signal: SIGQUIT
  stop_grace_period: 30s
  # A worker sizes itself to these limits, so replicas do not each take the whole host.
  cpus: ${WORKER_CPUS:-2}
  mem_limit: ${WORKER_MEMORY:-6g}
  volumes: ["tool-cache:/cache"]
  depends_on:
    api: {condition: service_healthy}
  healthcheck: {test: [CMD, montbench, doctor], interval: 60s, timeout: 30s, start_period: 30s}

services:
  api:
    <<: *montbench
    command: [montbench, serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    mem_limit: ${API_MEMORY:-6g}
    environment:
      <<: *shared-settings
      MONTBENCH_DATABASE_URL: postgresql://montbench:${POSTGRES_PASSWORD:?run sh docker/new-env.sh}@postgres:5432/montbench
      MONTBENCH_HOME: /data
      MONTBENCH_REQUIRE_TOKENS: "true"
      MONTBENCH_ADMIN_TOKEN: ${MONTBENCH_ADMIN_TOKEN:?run sh docker/new-env.sh}
      MONTBENCH_WORKER_TOKEN: ${MONTBENCH_WORKER_TOKEN:?run sh docker/new-env.sh}
      MONTBENCH_TRUSTED_PROXIES: ${MONTBENCH_TRUSTED_PROXIES:-172.16.0.0/12}
      # Each of these is passed on if .env has it.
      MONTBENCH_ARTIFACT_URL:
      MONTBENCH_ANONYMOUS_READ:
      MONTBENCH_PROTECTED_BRANCHES:
      MONTBENCH_IDLE_S:
      MONTBENCH_LEASE_S:
      MONTBENCH_MAX_FAULTS:
      MONTBENCH_LICENCE_WAIT_S:
      MONTBENCH_TIME_LIMIT_S:
      MONTBENCH_TOOL_LIMITS:
      MONTBENCH_MAX_SWEEP_POINTS:
      MONTBENCH_MAX_ARTIFACT_MB:
      MONTBENCH_MAX_IMPORT_MB:
      MONTBENCH_MAX_LOG_MB:
      MONTBENCH_MIN_FREE_MB:
      MONTBENCH_ARTIFACT_DAYS:
      MONTBENCH_SMALLEST_CHANGE:
      MONTBENCH_SINGLE_SAMPLE_CHANGE:
      MONTBENCH_MAX_SEEDS:
      MONTBENCH_MAX_VENDOR_SEEDS:
      MONTBENCH_REPOSITORIES:
      MONTBENCH_SCHEDULES:
      MONTBENCH_TICK_S:
      MONTBENCH_RETRY_S:
      MONTBENCH_REFERENCES:
      AWS_ENDPOINT_URL:
      AWS_REGION:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
    # On the host's loopback, for a TLS proxy in front.
    ports: ["${PUBLISH:-127.0.0.1:8000}:8000"]
    volumes: ["artifacts:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *worker
    deploy: {replicas: "${WORKERS:-1}"}

  # docker compose --profile vendor up -d
  worker-vendor:
    <<: *worker
    profiles: [vendor]
    command: [celery, -A, montbench.workers, worker, --loglevel, info, --name, vendor, --label, tools=vendor,
              --concurrency, "${VENDOR_SLOTS:-1}"]
    # A fifth is kept back, so this gives one task 6.4 GB. Raise it with VENDOR_SLOTS.
    mem_limit: ${VENDOR_MEMORY:-8g}
    environment:
      <<: *worker-settings
      LM_LICENSE_FILE: ${LM_LICENSE_FILE:-}
      MONTBENCH_VIVADO: ${MONTBENCH_VIVADO:-}
      MONTBENCH_QUARTUS: ${MONTBENCH_QUARTUS:-}
      MONTBENCH_ISE: ${MONTBENCH_ISE:-}
      MONTBENCH_TOOLS_MAY_READ: ${MONTBENCH_TOOLS_MAY_READ:-}
    volumes:
      - tool-cache:/cache
      # At the same path as on the host, since vendor installs have their location written into them.
      - {type: bind, source: "${VENDOR_DIR:-/opt/Xilinx}", target: "${VENDOR_DIR:-/opt/Xilinx}", read_only: true}

  # docker compose --profile board up -d
  worker-board:
    <<: *worker
    profiles: [board]
    command: [celery, -A, montbench.workers, worker, --loglevel, info, --name, board, --concurrency, "1",
              --boards, /data/boards.yaml]
    # Most boards have an FT2232H, whose first interface is JTAG and whose second is the serial line.
    devices: ["${BOARD_TTY:-/dev/ttyUSB1}"]
    # The whole bus, since a board gets a new device number each time that it is plugged in. 189 is USB's major number.
    device_cgroup_rules: ["c 189:* rw"]
    volumes:
      - tool-cache:/cache
      - /dev/bus/usb:/dev/bus/usb
      - {type: bind, source: "${BOARDS_FILE:-./boards.yaml}", target: /data/boards.yaml, read_only: true}
    group_add: [dialout, plugdev]

  postgres:
    image: postgres:17
    logging: *logging
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: montbench
      POSTGRES_DB: montbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run sh docker/new-env.sh}
    volumes: ["database:/var/lib/postgresql/data"]
    # Over TCP, since the image's first start listens on the socket alone while it sets up.
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, montbench], interval: 5s}

  redis:
    image: redis:7
    logging: *logging
    user: redis
    restart: unless-stopped
    # The service fills the queues again from the database, so it keeps nothing.
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?run sh docker/new-env.sh}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run sh docker/new-env.sh}
    healthcheck: {test: [CMD, redis-cli, -e, -p, "6379", ping], interval: 5s}

volumes:
  artifacts:
  database:
  tool-cache:
