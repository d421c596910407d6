/*
 * The fuzzer's bytes as a series of choices. Once they run out, the choices are random, from
 * a seed that they gave, so that a short input still reaches the end of a long scenario.
 */
#ifndef INPUT_H
#define INPUT_H

#include "../c/support.h"

static struct {
    const uint8_t *next;
    size_t left;
    uint32_t seed;
} input;

static inline uint8_t take_byte(void)
{
    input.seed = input.seed * 0x2C9277B5U + 1;
    if (input.left == 0) {
        return (uint8_t)(input.seed >> 24);
    }
    input.left--;
    input.seed += *input.next;
    return *input.next++;
}

static inline void take_bytes(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = take_byte();
    }
}

/* From 0 to bound - 1, for a bound of up to 65,536. */
static inline size_t take_below(size_t bound)
{
    const size_t low = take_byte();
    return (bound > 256 ? low | (size_t)take_byte() << 8 : low) % bound;
}

static inline bool take_flag(void)
{
    return take_byte() & 1;
}

/* Mostly a few blocks, and at times up to `most`. */
static inline size_t take_size(size_t most)
{
    const size_t size = take_byte();
    return size < 248 ? size % 67 : take_below(most + 1);
}

/* A buffer with no byte to spare, so that the sanitizer sees any overrun. Null if it is empty. */
static inline uint8_t *new_buffer(const uint8_t *content, size_t size)
{
    uint8_t *buffer = size > 0 ? malloc(size) : NULL;
    if (buffer) {
        content ? memcpy(buffer, content, size) : memset(buffer, 0, size);
    }
    return buffer;
}

/* A long text for two bytes of input. */
static inline uint8_t *take_text(size_t size)
{
    uint8_t *text = new_buffer(NULL, size);
    const size_t first = take_byte();
    const size_t step = take_byte();
    for (size_t i = 0; i < size; i++) {
        text[i] = (uint8_t)(first + i * step + i / 256);
    }
    return text;
}

static inline void flip_a_bit(uint8_t *bytes, size_t size)
{
    const size_t at = take_below(size);
    bytes[at] ^= (uint8_t)(1 << take_below(8));
}

static inline bool same(const uint8_t *a, const uint8_t *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

/* Each target defines this. */
static void run_input(void);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input.next = data;
    input.left = size;
    input.seed = 0;
    run_input();
    return 0;
}

/* Outside a test of its own, cmocka would exit and not say why. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

#endif
