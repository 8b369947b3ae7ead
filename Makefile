# make run PHOTOS=folder   open the window; with no display, print the suggestions
# make test                run the tests
# make lint                ruff, mypy and import-linter
# make everyday            rebuild the bundled model from resources/everyday/

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BUILD_INPUTS := pyproject.toml setup.py $(wildcard phototagger/kernels/c/*)

.PHONY: run test lint everyday clean system-run system-test

run: $(VENV)/installed
	@$(BIN)/phototagger $${PHOTOS:+"$$PHOTOS"}

test: $(VENV)/installed-dev system-test
	$(BIN)/pytest $(TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

everyday: $(VENV)/installed
	$(BIN)/python -m phototagger.resources.build_everyday

clean:
	rm -rf $(VENV) build dist *.egg-info phototagger/kernels/*.so

$(BIN)/pip: | system-run
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(BUILD_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: $(BUILD_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/installed

system-run:
	@sh packaging/system-packages.sh run $(PYTHON)

system-test:
	@sh packaging/system-packages.sh test $(PYTHON)
