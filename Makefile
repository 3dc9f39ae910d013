PYTHON ?= python3
BIN := .venv/bin
FRONTEND := fidara_web/frontend
SCREEN_SOURCES := $(shell find $(FRONTEND) -name node_modules -prune -o -name generated -prune -o -type f -print)

.PHONY: demo test test-quick lint format reference languages bench setup

demo: setup
	$(BIN)/fidara demo

test: setup
	npm --prefix $(FRONTEND) test
	$(BIN)/pytest -q -n auto --dist loadfile

test-quick: .venv/installed
	$(BIN)/pytest -q -rf -n auto --dist loadfile -m 'not (database or duckdb or server or browser or process or seeded)'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	find adapters -name '*.php' -print0 | xargs -0 -n1 php -l >/dev/null
	npm --prefix $(FRONTEND) run check

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npm --prefix $(FRONTEND) run format

reference: .venv/installed
	$(BIN)/python -m scripts.reference

languages: .venv/installed $(FRONTEND)/node_modules/.package-lock.json
	$(BIN)/python -m scripts.languages $(NEW)

bench: setup
	$(BIN)/pip install -q -e '.[bench]' -c constraints.txt
	for name in turn_speed load schedules footprint limits neighbours compile_speed sql_cost; do $(BIN)/python -m tests.bench.$$name || exit; done

setup: .venv/installed fidara_web/static/index.html

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]' -c constraints.txt
	touch $@

$(FRONTEND)/node_modules/.package-lock.json: $(FRONTEND)/package-lock.json
	npm --prefix $(FRONTEND) ci --no-audit --no-fund

fidara_web/static/index.html: $(FRONTEND)/node_modules/.package-lock.json $(SCREEN_SOURCES) $(wildcard fidara_core/languages/*.po)
	npm --prefix $(FRONTEND) run build
