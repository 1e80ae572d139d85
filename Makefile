PYTHON ?= python3
VENV ?= .venv
STUDY ?= starter
# The folder that holds the public corpora, if it is not data/.
DATA ?=
# Not from the environment, where WSL keeps the computer's name.
NAME =

BIN := $(abspath $(VENV))/bin
READY := $(VENV)/.installed
PIPELINE := $(if $(filter starter,$(STUDY)),dvc.yaml,studies/$(STUDY)/dvc.yaml)
export PATH := $(BIN):$(PATH)

.PHONY: repro experiment test lint lab refresh labs handout marks models bench setup

# With NAME, only that stage and what it needs.
repro: $(READY)
	"$(BIN)/python" -m paralab.study sync "$(STUDY)"
	$(if $(DATA),PARALAB_DATA="$(DATA)") "$(BIN)/dvc" repro "$(PIPELINE)$(if $(NAME),:$(NAME))"

experiment: $(READY)
	"$(BIN)/python" -m paralab.study sync
	$(MAKE) repro STUDY=experiments NAME="$(NAME)"

# Two workers of one thread each. A file's tests stay together, since some share a project.
test: $(READY)
	OMP_NUM_THREADS=1 "$(BIN)/python" -m pytest -q -n 2 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

lab: $(READY)
	"$(BIN)/jupyter" lab notebooks

# Brings the executed notebooks' prose and the tables in the docs up to date, and runs nothing.
refresh: $(READY)
	"$(BIN)/python" -m paralab.study refresh

# The students' copies of the labs, from the solutions.
labs: $(READY)
	"$(BIN)/python" -m paralab.lab copies

# The last commit, without the solutions, and without the tests, which hold answers too.
handout:
	git archive --prefix=paralab/ --output=handout.zip HEAD -- . ':!notebooks/labs/solutions' ':!tests'

# Runs the students' code.
marks: $(READY)
	"$(BIN)/python" -m paralab.lab mark "$(or $(FROM),$(error name the submissions: make marks FROM=<folder>))"

models: $(READY)
	"$(BIN)/python" -m paralab.lab fetch

# The allocator is set up as it is for the stages, for every contender alike.
bench: $(READY)
	"$(BIN)/python" -m pip install --quiet -r benchmarks/requirements.txt
	MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=2147483648 "$(BIN)/python" benchmarks/speed.py

setup: $(READY)

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "paralab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet -r requirements.txt
	touch "$@"
