# The tests catch faults that are planted in modes, tag checks, the link layer and the RTL.
.PHONY: test-faults long-faults

test-faults: cases rtl-harness
	$(PY) tests/faults/plant.py --quick

long-faults: cases rtl-harness
	@tools/setup mcu
	$(PY) tests/faults/plant.py
