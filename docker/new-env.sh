#!/bin/sh
# Writes a .env with new random secrets into the current folder. It never replaces one.
set -eu
[ ! -e .env ] || { echo ".env is already there, and PostgreSQL keeps the password that it first saw." >&2; exit 1; }
umask 077
for name in POSTGRES_PASSWORD REDIS_PASSWORD MONTBENCH_ADMIN_TOKEN MONTBENCH_WORKER_TOKEN; do
  echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done > .env
