PYTHON ?= python3
BIN := .venv/bin
RUN_READY := .venv/.run-ready
DEV_READY := .venv/.dev-ready
LOWEST := .venv/lowest

.PHONY: run test check lowest bench

run: $(RUN_READY)
	@$(BIN)/pickwise

test: $(DEV_READY)
	$(BIN)/pytest

check: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests again, on the oldest release of each dependency that pyproject.toml allows.
lowest: | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct --editable '.[lab]'
	$(BIN)/uv pip install --python $(LOWEST) --editable '.[test]'
	$(LOWEST)/bin/pytest

bench: $(DEV_READY)
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(RUN_READY): pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q catalog engine pickwise tui
	@touch $@

$(DEV_READY): pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q catalog engine pickwise tui
	@touch $@ $(RUN_READY)
