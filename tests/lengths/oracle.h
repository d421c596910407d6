/*
 * The tags of the two modes that encode a length, by code that shares nothing with the library:
 * OpenSSL's CCM, and ALE written out again. The reference model is too slow for gigabytes.
 */
#ifndef ORACLE_H
#define ORACLE_H

#include <immintrin.h>
#include <openssl/modes.h>

#include "../c/support.h"

typedef __m128i word128;

static word128 load(const uint8_t *bytes)
{
    return _mm_loadu_si128((const word128 *)bytes);
}

static word128 next_key(word128 key, int constant)
{
    const word128 last_rotated = _mm_shuffle_epi8(key, _mm_set1_epi32(0x0C0F0E0D));
    key ^= _mm_slli_si128(key, 4);
    key ^= _mm_slli_si128(key, 8);
    return key ^ _mm_aesenclast_si128(last_rotated, _mm_set1_epi32(constant));
}

/* Leaves the last round key in `key`. */
static word128 aes_rounds(word128 *key, word128 block)
{
    static const int constants[] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1B};
    block ^= *key;
    for (size_t i = 0; i < 9; i++) {
        block = _mm_aesenc_si128(block, *key = next_key(*key, constants[i]));
    }
    return _mm_aesenclast_si128(block, *key = next_key(*key, 0x36));
}

static word128 aes(const uint8_t *secret, word128 block)
{
    word128 key = load(secret);
    return aes_rounds(&key, block);
}

static void aes_for_openssl(const uint8_t in[16], uint8_t out[16], const void *secret)
{
    _mm_storeu_si128((word128 *)out, aes(secret, load(in)));
}

/* Overwrites `text` with its ciphertext and tag. */
static void ccm_by_openssl(const subject *s, const uint8_t *ad, size_t ad_size, uint8_t *text,
                           size_t size)
{
    uint64_t room[16]; /* OpenSSL keeps the size of its context to itself; it is 7 words */
    CCM128_CONTEXT *ccm = (CCM128_CONTEXT *)room;
    const size_t nonce_size = s->key->nonce_size;
    CRYPTO_ccm128_init(ccm, (unsigned)s->tag_size, (unsigned)(15 - nonce_size), (void *)s->secret,
                       aes_for_openssl);
    assert_int_equal(CRYPTO_ccm128_setiv(ccm, s->nonce, nonce_size, size), 0);
    CRYPTO_ccm128_aad(ccm, ad, ad_size);
    assert_int_equal(CRYPTO_ccm128_encrypt(ccm, text, text, size), 0);
    assert_int_equal(CRYPTO_ccm128_tag(ccm, text + size, s->tag_size), s->tag_size);
}

typedef struct {
    word128 data, key;
    bool has_begun;
} ale;

static void ale_block(ale *a, word128 block)
{
    if (a->has_begun) {
        a->data ^= a->key;
        for (int constant = 1; constant < 16; constant *= 2) {
            a->data = _mm_aesenc_si128(a->data, a->key = next_key(a->key, constant));
        }
        a->key = next_key(a->key, 16);
    }
    a->has_begun = true;
    a->data ^= block;
}

static void ale_string(ale *a, const uint8_t *bytes, size_t size)
{
    const size_t rest = size % 16;
    const size_t end_size = rest < 8 ? 16 : 32;
    const uint64_t bits = 8 * (uint64_t)size;
    uint8_t end[32] = {0};
    memcpy(end, bytes + size - rest, rest);
    end[rest] = 0x80;
    memcpy(end + end_size - 8, &bits, 8);
    for (size_t i = 0; i < size - rest; i += 16) {
        ale_block(a, load(bytes + i));
    }
    for (size_t i = 0; i < end_size; i += 16) {
        ale_block(a, load(end + i));
    }
}

/* Puts the tag after `text`. */
static void ale_written_out(const subject *s, const uint8_t *ad, size_t ad_size, uint8_t *text,
                            size_t size)
{
    ale a = {.key = aes(s->secret, load(s->nonce))};
    a.data = aes_rounds(&a.key, aes(s->secret, _mm_setzero_si128()));
    a.key = next_key(a.key, 0x6C);
    ale_string(&a, ad, ad_size);
    ale_string(&a, text, size);
    _mm_storeu_si128((word128 *)(text + size), aes(s->secret, a.data));
}

#endif
