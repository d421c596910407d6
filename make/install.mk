# Every way to install the library, from outside the checkout; and the list of what is public.
.PHONY: test-install

test-install: package
	@tools/setup host install
	$(call build-c,gcc,-DCMAKE_C_COMPILER=gcc)
	$(PY) -m pytest -q tests/install
