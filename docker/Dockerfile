# One image for the API and the workers. Build it from the repository's root.
# The base is Debian bookworm with Python 3.11 or later. Bookworm has the GHDL that the tests use.
ARG BASE=python:3.13-slim-bookworm

FROM $BASE AS build
COPY . /source
# Behind a proxy that signs with its own authority, add: --secret id=ca,src=FILE.pem
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi \
 && python -m venv /opt/montbench \
 && python /source/scripts/constraints.py > /constraints.txt \
 && /opt/montbench/bin/pip install --no-cache-dir --constraint /constraints.txt /source

FROM $BASE
# Simulation compiles each core. The rest fetches designs, reads VHDL, and serves virtual and physical boards.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends g++ git openssh-client ghdl fpga-icestorm openfpgaloader \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home montbench \
 && install -d -o montbench -g montbench /data /cache
COPY --from=build /opt/montbench /opt/montbench
ENV PATH=/opt/montbench/bin:/usr/local/bin:/usr/bin:/bin MONTBENCH_HOME=/data XDG_CACHE_HOME=/cache
USER montbench
WORKDIR /home/montbench
CMD ["montbench", "--help"]
