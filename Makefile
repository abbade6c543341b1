PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-long test-services drills soak lint format bench results openapi

# The tests start many processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

# These two load the settings, and should not create a real home.
lint openapi: export BRIXEL_HOME = $(CURDIR)/.venv/home

demo: .venv/installed
	$(BIN)/python manage.py demo $(ARGS)

PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
LONG_TESTS := tests/browser/test_lab_week.py tests/browser/test_cnn_lstm.py tests/inspection/test_openapi.py \
	tests/inspection/test_serve.py tests/inspection/test_models_on_postgresql.py

test: .venv/installed-dev
	$(PYTEST) $(addprefix --ignore=,$(LONG_TESTS)) $(ARGS)

test-long: .venv/installed-dev
	$(PYTEST) $(LONG_TESTS) $(ARGS)

SERVICE_TESTS := tests/workers tests/inspection/api tests/inspection/services tests/inspection/keeping \
	tests/inspection/pages/test_accounts.py tests/inspection/test_operating.py \
	tests/inspection/test_project.py::test_the_migrations_match_the_rows

test-services: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.on_services --numprocesses 2 --dist worksteal $(SERVICE_TESTS) $(ARGS)

drills: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest drills $(ARGS)

soak: .venv/installed-dev
	$(BIN)/python -m drills.soak $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks speed $(ARGS)

results: .venv/installed-dev
	$(BIN)/python -m benchmarks results $(ARGS)

openapi: .venv/installed
	$(BIN)/python manage.py spectacular --fail-on-warn --file docs/openapi.yaml

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@ .venv/installed

