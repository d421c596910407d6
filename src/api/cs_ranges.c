/*
 * Ranges of one CS message. Block i has the mask R x^i, and A sums the middletexts by Horner's
 * rule. So a range starts from R x^i with A = 0, and ranges join as A_left x^blocks + A_right.
 */
#include "../mode/limits.h"
#include "stream.h"

/* Where every back end keeps A and R in the state. */
enum { A_OFFSET = 0, R_OFFSET = 16 };

/* A polynomial of n bytes, at the top of 128 bits. */
typedef struct {
    uint64_t high, low;
} element;

static element load_element(const uint8_t *bytes, size_t n)
{
    element e = {0, 0};
    for (size_t i = 0; i < n; i++) {
        *(i < 8 ? &e.high : &e.low) |= (uint64_t)bytes[i] << (56 - 8 * (i % 8));
    }
    return e;
}

static void store_element(uint8_t *bytes, element e, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        bytes[i] = (uint8_t)((i < 8 ? e.high : e.low) >> (56 - 8 * (i % 8)));
    }
}

/* A polynomial of degree below 8. */
static element small_element(uint8_t value, size_t n)
{
    uint8_t bytes[16] = {0};
    bytes[n - 1] = value;
    return load_element(bytes, n);
}

INLINE element plus_if_top_bit(element sum, element term, element of)
{
    const uint64_t mask = 0 - (uint64_t)opaque((unsigned)(of.high >> 63));
    return (element){sum.high ^ (term.high & mask), sum.low ^ (term.low & mask)};
}

INLINE element shifted(element e)
{
    return (element){e.high << 1 | e.low >> 63, e.low << 1};
}

static element product(element a, element b, size_t n)
{
    const element polynomial = small_element(cs_polynomial(n), n);
    element sum = {0, 0};
    for (size_t bit = 0; bit < 8 * n; bit++, b = shifted(b)) {
        sum = plus_if_top_bit(plus_if_top_bit(shifted(sum), polynomial, sum), a, b);
    }
    return sum;
}

/* The exponent is public, and the block is secret. */
static void multiply_by_power_of_x(uint8_t *block, uint64_t exponent, size_t n)
{
    element result = load_element(block, n);
    for (element power = small_element(2, n); exponent > 0; exponent >>= 1) {
        if (exponent & 1) {
            result = product(result, power, n);
        }
        power = product(power, power, n);
    }
    store_element(block, result, n);
    wipe(&result, sizeof result);
}

static int check_range(const tinseal_stream *stream)
{
    int result = check_stream(stream);
    return result == TINSEAL_OK && stream->key->mode != MODE_CS ? TINSEAL_ERR_UNSUPPORTED : result;
}

static int seek(tinseal_stream *s, uint64_t first_block)
{
    int result = check_range(s);
    if (result != TINSEAL_OK) {
        return result;
    }
    const size_t n = s->key->rate;
    if (s->end != 0) {
        return TINSEAL_ERR_ORDER;
    }
    if (first_block > room_after(s->key, 0) / n) {
        return TINSEAL_ERR_TOO_LONG;
    }
    multiply_by_power_of_x(s->state.bytes + R_OFFSET, first_block, n);
    s->begin = s->end = first_block * n;
    return TINSEAL_OK;
}

static int join(tinseal_stream *left, tinseal_stream *right)
{
    int result = check_range(left);
    result = result != TINSEAL_OK ? result : check_range(right);
    if (result != TINSEAL_OK) {
        return result;
    }
    if (left == right || left->key != right->key || left->end != right->begin ||
        (left->stages ^ right->stages) & DECRYPT ||
        memcmp(left->nonce, right->nonce, sizeof left->nonce) != 0) {
        return TINSEAL_ERR_ORDER;
    }
    const size_t n = left->key->rate;
    multiply_by_power_of_x(left->state.bytes + A_OFFSET, (right->end - right->begin) / n, n);
    for (size_t i = A_OFFSET; i < A_OFFSET + n; i++) {
        right->state.bytes[i] ^= left->state.bytes[i];
    }
    right->begin = left->begin;
    right->stages &= left->stages;
    *left = *right;
    return TINSEAL_OK;
}

int tinseal_cs_seek(tinseal_stream *stream, uint64_t first_block)
{
    return stream_result(stream, seek(stream, first_block));
}

int tinseal_cs_join(tinseal_stream *left, tinseal_stream *right)
{
    int result = stream_result(left, join(left, right));
    return right ? end_stream(right, result) : result;
}
