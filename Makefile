# Each target does its own set-up, in .venv. Flags go through ARGS: make demo ARGS="--players 3 --seed 7"

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: help install demo test lint models clips
.NOTPARALLEL: # Two pips must not share an environment.

help:
	@echo 'make demo      watch a simulated game'
	@echo 'make install   only set up, so that $(BIN)/slapref can be run'
	@echo 'make test      run the tests'
	@echo 'make lint      check style, types and the direction of imports (installs PyTorch)'
	@echo 'make models    train the models again (installs PyTorch)'
	@echo 'make clips     render the speech that is missing (installs PyTorch and Whisper)'

# Slapref works without the voice for uncommon names, so a failure to fetch it is only told.
install: $(VENV)/has-product
	@$(BIN)/python -m device.speech.kokoro.files || true
	@echo 'Slapref is installed: try $(BIN)/slapref --help'

demo: $(VENV)/has-product
	@$(BIN)/slapref demo $(ARGS)

test: $(VENV)/has-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

# mypy needs torch to check models/training.
lint: $(VENV)/has-dev $(VENV)/has-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

models: $(VENV)/has-train
	$(BIN)/python -m models.training $(ARGS)

clips: install $(VENV)/has-voice
	$(BIN)/python -m device.speech.render

# Set-up speaks on standard error, so that `make demo ARGS=--json` prints JSON Lines and nothing else.
$(VENV)/has-python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo 'Slapref needs Python 3.11 or newer, and $(PYTHON) is older or missing: install one, then name it, as in `make demo PYTHON=python3.12`.' >&2; \
		exit 1; }
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo '$(PYTHON) cannot make a virtual environment: on Debian, Ubuntu or Raspberry Pi OS, run `sudo apt install python3-venv`.' >&2; \
		exit 1; }
	@$(PYTHON) -m venv $(VENV) >&2
	@touch $@

$(VENV)/has-product: EXTRA :=
$(VENV)/has-dev: EXTRA := [dev]
$(VENV)/has-train: EXTRA := [train]
$(VENV)/has-voice: EXTRA := [voice]
$(VENV)/has-product $(VENV)/has-dev $(VENV)/has-train $(VENV)/has-voice: pyproject.toml $(VENV)/has-python
	@echo 'Installing slapref$(EXTRA) into $(VENV). The first time, this can take a few minutes.' >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(EXTRA)' >&2
	@touch $@ $(VENV)/has-product
