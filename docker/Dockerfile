# One image for the API and the workers. Build it from the repository's root.
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/montbench \
 && python /source/scripts/constraints.py > /constraints.txt \
 && /opt/montbench/bin/pip install --no-cache-dir --constraint /constraints.txt /source

FROM python:3.13-slim
# Simulation compiles each core.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends g++ \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home montbench \
 && install -d -o montbench -g montbench /data /cache
COPY --from=build /opt/montbench /opt/montbench
ENV PATH=/opt/montbench/bin:$PATH MONTBENCH_HOME=/data XDG_CACHE_HOME=/cache
USER montbench
WORKDIR /home/montbench
CMD ["montbench", "--help"]
