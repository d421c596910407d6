# Every target first installs what it needs (see tools/setup), and says so.
#
#   make demo [FILE=...]   encrypt and decrypt a file; then a simulated device and its gateway
#   make test              lint, and every test
#   make test-long         the long forms of the evidence, which take hours
#
# Each file in make/ adds the targets of a platform or of a check, such as test-host and long-fuzz.

.DEFAULT_GOAL := demo
.NOTPARALLEL:
.PHONY: demo test test-long package

PY := .venv/bin/python
FILE ?= README.md
export FILE

include $(wildcard make/*.mk)

demo: package
	@$(PY) tools/demo.py "$$FILE"
	@tools/setup demo
	@$(PY) tools/demo_link.py

test: lint test-host $(patsubst make/%.mk,test-%,$(filter-out make/host.mk make/lint.mk,$(wildcard make/*.mk)))

test-long: long-c long-constant-time long-eva long-lengths long-faults long-fuzz

# The Python package, installed into .venv so that edits to its Python files take effect at once.
package:
	@tools/setup build
	@$(MAKE) --no-print-directory -s .venv/package-installed

.venv/package-installed: pyproject.toml CMakeLists.txt $(shell find include src python/native -type f)
	@echo "building the Python package"
	@$(PY) -m pip install -q --disable-pip-version-check --no-build-isolation --no-deps \
	    --config-settings=build-dir=build/python --editable .
	@touch $@
