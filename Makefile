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
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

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
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[benchmark]'
	$(BIN)/python -m benchmarks "$(DATA)" $(if $(GLOVE),--glove "$(GLOVE)") $(if $(ROWS),--rows $(ROWS))

scaling: $(INSTALLED)
	$(BIN)/python -m benchmarks.scaling "$(DATA)"

# Train the abbreviation finder on all four gold sets, then the expander, and list the ordinary
# words. All three go into the package.
model: $(INSTALLED)
	$(BIN)/snakemake results/small/abbreviations/finder/model.npz $(SMALL)
	cp results/small/abbreviations/finder/model.npz src/litmine/abbreviations/finder/
	$(BIN)/snakemake results/small/expansion/expander.npz $(SMALL)
	cp results/small/expansion/expander.npz src/litmine/abbreviations/
	$(BIN)/snakemake results/small/mining/ordinary_words.txt $(SMALL)
	cp results/small/mining/ordinary_words.txt src/litmine/mining/

# Measure the small preset's PARTS, or all of them, keep them under docs/, and write the page again.
record: $(INSTALLED)
	$(if $(PARTS),,$(BIN)/snakemake compare expansion recipe backtest discovery $(SMALL))
	$(BIN)/snakemake $(or $(addprefix results/small/record/,$(PARTS)),record) $(SMALL)
	for part in $(or $(PARTS),$$(ls results/small/record)); do \
		rm -rf docs/results/record/$$part && cp -R results/small/record/$$part docs/results/record/; \
	done
	$(MAKE) page

page: $(INSTALLED)
	$(BIN)/snakemake results_page --force $(SMALL)

schema: $(INSTALLED)
	$(BIN)/python -c 'import json; from litmine.experiments.setup.settings import Settings; \
		print(json.dumps(Settings.model_json_schema(), indent=2))' > workflow/schemas/config.schema.json

pins: $(INSTALLED)
	sed -i.old '2,$$d' envs/constraints.txt && rm envs/constraints.txt.old
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu//' >> envs/constraints.txt

$(INSTALLED): pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[workflow,dev]'
	touch $@
