# One key in many threads, under ThreadSanitizer.
.PHONY: test-threads

# Clang 14's run time cannot cope with the address randomisation of newer kernels.
THREADS_TEST := TSAN_OPTIONS=halt_on_error=1 setarch -R build/clang-tsan/tests/c/test_threads

test-threads:
	@tools/setup build threads
	$(call build-c,clang-tsan,-DCMAKE_C_COMPILER=clang $(call plain,-fsanitize=thread),test_threads)
	$(THREADS_TEST)
	@$(THREADS_TEST) race 2>&1 | grep -q 'ThreadSanitizer: data race'
	@echo "a planted race was seen"
