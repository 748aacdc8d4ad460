# Each target sets up what it needs in .venv. Python 3.11 or newer must be installed.
PYTHON ?= python3
BIN := .venv/bin
DEMO := UNIPOLY_STORE=demo.lancedb $(BIN)/unipoly-store

.PHONY: demo test lint docs install

demo: install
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

install: .venv/.installed
	@$(BIN)/python hatch_build.py

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,ray]'
	touch $@
