PORT ?= 8000
PYTEST = .venv/bin/pytest -q -n auto --maxprocesses 8
WHICH = $(if $(CORE),--core $(CORE),--warm)
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.tools/bin:$(PATH)

.PHONY: setup demo dev lint quick test verify bench docs references snapshots

setup:
	@sh scripts/setup.sh

demo: setup
	.venv/bin/montbench run quickstart --serve --open --port $(PORT)

dev:
	@sh scripts/setup.sh dev
	@.venv/bin/python scripts/get_test_tools.py

# Verilator's lint runs with the tests, on each configured core.
lint: dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/pyright
	.venv/bin/lint-imports

# The tests that need no tool, server or browser.
quick:
	@sh scripts/setup.sh dev
	$(PYTEST) --quick

# With CORE=name, only the tests of that core.
test: $(if $(CORE),dev,lint)
	$(PYTEST) $(WHICH)

# The largest sizes, whole suites, long fuzzing, and the container image.
verify: dev
	@.venv/bin/python scripts/get_test_tools.py buildah mmdebstrap
	$(PYTEST) $(WHICH) -m verify

# The ratios of docs/performance.md. Native programs for the comparisons: make bench YOSYS=... NEXTPNR_ICE40=...
bench: export PYTHONPATH = tests
bench: dev
	.venv/bin/python benchmarks/start_up.py
	.venv/bin/python benchmarks/harness_cost.py $(YOSYS:%=--yosys %) $(NEXTPNR_ICE40:%=--nextpnr-ice40 %)
	.venv/bin/python benchmarks/tuning.py
	.venv/bin/python benchmarks/large_sweep.py
	.venv/bin/python benchmarks/champions.py
	.venv/bin/python benchmarks/proofs.py
	.venv/bin/python benchmarks/refusals.py
	.venv/bin/python benchmarks/against_first_release.py

# Measures the results that ship with montbench again. Without a cache it takes about two hours on two cores.
references: setup
	.venv/bin/python -m montbench.cli.make_references

# After an addition to the public surface. It refuses a break.
snapshots: dev
	PYTHONPATH=tests .venv/bin/python -m support.surface

docs: setup
	.venv/bin/python -m montbench.cli.algorithm_docs > docs/algorithms.md
