# Each target sets up what it needs in .venv: `demo` the product alone, the others also Ray and the developer tools.
# Python 3.11 or newer must be installed.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable
DEMO := UNIPOLY_STORE=demo.lancedb $(BIN)/unipoly-store

.PHONY: demo test lint docs graphs product install

demo: product
	$(DEMO) ingest examples/polymers.csv --replace
	$(DEMO) search --smiles '*CC(*)c1ccccc1' -k 5 --show tg --celsius
	$(DEMO) sql "SELECT name, tg, density FROM polymers JOIN properties USING (polymer_id) \
	WHERE density < 1.1 ORDER BY tg DESC LIMIT 5"
	$(DEMO) train --property tg --head mlp
	$(DEMO) predict --property tg --smiles '*CC(*)c1ccc(C#N)cc1' --celsius

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python docs/cli_reference.py > docs/cli.md

graphs: install
	$(BIN)/python -m unipoly.embedding.export

product: .venv/.product
install: .venv/.installed
product install:
	@$(BIN)/python hatch_build.py

.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[dev]'
	touch $@ .venv/.product
