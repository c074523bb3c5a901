PYTHON ?= python3
# Real data in a folder `shared` beside the checkout is used if it is there, as the tests do.
DATA ?= $(or $(wildcard ../shared/data),data)
BIN := .venv/bin
INSTALLED := .venv/.installed
SMALL := --config preset=small data_dir="$(DATA)"

.PHONY: demo test lint wheel slurm benchmark scaling model record page schema pins

demo: $(INSTALLED)
	$(BIN)/snakemake --quiet rules

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

wheel: $(INSTALLED)
	tests/check_wheel.sh $(PYTHON)

# Run the tests' workflow through a one-node Slurm, and compare it with a local run.
slurm: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[cluster]'
	tests/check_slurm.sh $(BIN)/pytest tests/workflow -k slurm

# ROWS picks some comparisons. GLOVE is the folder of Stanford's built programs.
benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks "$(DATA)" $(if $(GLOVE),--glove "$(GLOVE)") $(if $(ROWS),--rows $(ROWS))

scaling: $(INSTALLED)
	$(BIN)/python -m benchmarks.scaling "$(DATA)"

# Train the abbreviation finder on all four gold sets, and put it in the package.
model: $(INSTALLED)
	$(BIN)/snakemake results/small/abbreviations/finder/model.npz $(SMALL)
	cp results/small/abbreviations/finder/model.npz src/litmine/abbreviations/finder/

# Run the small preset, keep its measurements under docs/, and write the page from them.
record: $(INSTALLED)
	$(BIN)/snakemake all recipe discovery $(SMALL)
	$(BIN)/snakemake record $(SMALL)
	rm -rf docs/results/record
	mkdir -p docs/results
	cp -R results/small/record docs/results/record
	$(MAKE) page

page: $(INSTALLED)
	$(BIN)/snakemake results_page --force $(SMALL)

schema: $(INSTALLED)
	$(BIN)/python -c 'import json; from litmine.study.settings import Settings; \
		print(json.dumps(Settings.model_json_schema(), indent=2))' > workflow/schemas/config.schema.json

pins: $(INSTALLED)
	sed -i.old '2,$$d' envs/constraints.txt && rm envs/constraints.txt.old
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu//' >> envs/constraints.txt

$(INSTALLED): pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[workflow,dev]'
	touch $@
