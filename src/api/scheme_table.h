/*
 * The facts of every scheme, and its code on every back end.
 *
 * Each row is a constant of its own. A function that names one row has it folded into its code, so
 * that firmware links neither the table nor the other schemes.
 */
#ifndef TSL_SCHEME_TABLE_H
#define TSL_SCHEME_TABLE_H

#include "../cipher/aes.h"
#include "definition.h"

/* clang-format off */
#define POWER(bits) (UINT64_C(1) << (bits))
#define ONLY(size) {size, size, size, 1}
#define FIXED_SIZES(NAME) \
    TINSEAL_##NAME##_KEY_SIZE, ONLY(TINSEAL_##NAME##_NONCE_SIZE), ONLY(TINSEAL_##NAME##_TAG_SIZE)
#define ANY_BYTES(bits) 1, POWER(bits), POWER(bits), POWER(bits)

#define KEY(id, its_mode, byte, its_rounds, its_rate, bits) \
    {.scheme = (id), .mode = (its_mode), .parameter = (byte), .rounds = (its_rounds), \
     .rate = (its_rate), .size_bits = (bits)}

#define CLOC_REUSE "Secrecy is lost; the proof of authenticity still holds."
#define CLOC_AES(id, byte) \
    KEY(id, MODE_CLOC, byte, AES128_ROUNDS, 16, CLOC_SIZE_BITS(16)), \
    FOR_AES(aes_expand), FOR_AES(cloc_aes)

static const definition cloc_aes128 = {
    {"cloc-aes128", "proven", "", CLOC_REUSE, TINSEAL_CLOC_AES128_KEY_SIZE,
     {TINSEAL_CLOC_AES128_NONCE_SIZE, 1, 15, 1}, {TINSEAL_CLOC_AES128_TAG_SIZE, 4, 16, 1},
     ANY_BYTES(CLOC_SIZE_BITS(16))},
    CLOC_AES(SCHEME_CLOC_AES128, 0)};

static const definition cloc_aes128_n12t8 = {
    {"cloc-aes128-n12t8", "proven", "", CLOC_REUSE,
     FIXED_SIZES(CLOC_AES128_N12T8), ANY_BYTES(CLOC_SIZE_BITS(16))},
    CLOC_AES(SCHEME_CLOC_AES128_N12T8, CLOC_AES_N12T8)};

static const definition cloc_aes128_n8t8 = {
    {"cloc-aes128-n8t8", "proven", "", CLOC_REUSE,
     FIXED_SIZES(CLOC_AES128_N8T8), ANY_BYTES(CLOC_SIZE_BITS(16))},
    CLOC_AES(SCHEME_CLOC_AES128_N8T8, CLOC_AES_N8T8)};

/* At 2^22 bytes the paper's bound for a 64-bit block is already about 2^-22. */
static const definition cloc_twine80_n6t4 = {
    {"cloc-twine80-n6t4", "research", "80-bit key, 64-bit block", CLOC_REUSE,
     FIXED_SIZES(CLOC_TWINE80_N6T4), 1, POWER(CLOC_SIZE_BITS(8)), POWER(CLOC_SIZE_BITS(8)), POWER(22)},
    KEY(SCHEME_CLOC_TWINE80_N6T4, MODE_CLOC, CLOC_TWINE_N6T4, 0, 8, CLOC_SIZE_BITS(8)),
    FOR_WORDS(twine_expand), FOR_TWINE(cloc_twine)};

#define JAMBU_CAVEAT "its misuse claim was refuted, then weakened"
#define JAMBU_SMALL JAMBU_CAVEAT "; a small key, block and tag"
#define JAMBU_REUSE "Secrecy is lost; 2^(n/2) repeats, for an n-bit tag, make blocks predictable."
#define JAMBU_KEY(id, rounds, n) KEY(id, MODE_JAMBU, 0, rounds, (n) / 2, JAMBU_SIZE_BITS(n))

static const definition jambu_aes128 = {
    {"jambu-aes128", "research", JAMBU_CAVEAT, JAMBU_REUSE,
     FIXED_SIZES(JAMBU_AES128), ANY_BYTES(JAMBU_SIZE_BITS(16))},
    JAMBU_KEY(SCHEME_JAMBU_AES128, AES128_ROUNDS, 16), FOR_AES(aes_expand), FOR_AES(jambu_aes)};

static const definition jambu_simon128_128 = {
    {"jambu-simon128-128", "research", JAMBU_CAVEAT, JAMBU_REUSE,
     FIXED_SIZES(JAMBU_SIMON128_128), ANY_BYTES(JAMBU_SIZE_BITS(16))},
    JAMBU_KEY(SCHEME_JAMBU_SIMON128_128, 0, 16), FOR_SIMON(simon128_expand), FOR_SIMON(jambu_simon128)};

static const definition jambu_simon96_96 = {
    {"jambu-simon96-96", "research", JAMBU_SMALL, JAMBU_REUSE,
     FIXED_SIZES(JAMBU_SIMON96_96), ANY_BYTES(JAMBU_SIZE_BITS(12))},
    JAMBU_KEY(SCHEME_JAMBU_SIMON96_96, 0, 12), FOR_SIMON(simon96_expand), FOR_SIMON(jambu_simon96)};

static const definition jambu_simon64_96 = {
    {"jambu-simon64-96", "research", JAMBU_SMALL, JAMBU_REUSE,
     FIXED_SIZES(JAMBU_SIMON64_96), ANY_BYTES(JAMBU_SIZE_BITS(8))},
    JAMBU_KEY(SCHEME_JAMBU_SIMON64_96, 0, 8), FOR_SIMON(simon64_expand), FOR_SIMON(jambu_simon64)};

static const definition ale = {
    {"ale", "research", "its forgery claim was refuted; our reconstruction",
     "The state can be recovered, which breaks every nonce under the key.",
     FIXED_SIZES(ALE), ANY_BYTES(ALE_SIZE_BITS)},
    KEY(SCHEME_ALE, MODE_ALE, 0, AES128_ROUNDS, 16, ALE_SIZE_BITS),
    FOR_AES(aes_expand), FOR_AES(ale)};

#define CS_FACTS(name, NAME) \
    {name, "research", "no proof; whole blocks, not empty, no associated data", \
     "Shows which blocks are equal at equal positions.", \
     FIXED_SIZES(NAME), 16, POWER(CS_SIZE_BITS(16)), 0, POWER(CS_SIZE_BITS(16))}
#define CS_KEY(id, rounds) KEY(id, MODE_CS, 0, rounds, 16, CS_SIZE_BITS(16))

static const definition cs_aes128 = {
    CS_FACTS("cs-aes128", CS_AES128),
    CS_KEY(SCHEME_CS_AES128, AES128_ROUNDS), FOR_CS_KEYS, FOR_CS(cs128)};

static const definition cs_aes192 = {
    CS_FACTS("cs-aes192", CS_AES192),
    CS_KEY(SCHEME_CS_AES192, AES192_ROUNDS), FOR_CS_KEYS, FOR_CS(cs192)};

static const definition cs_aes256 = {
    CS_FACTS("cs-aes256", CS_AES256),
    CS_KEY(SCHEME_CS_AES256, AES256_ROUNDS), FOR_CS_KEYS, FOR_CS(cs256)};

static const definition cs_aes128_sha1 = {
    CS_FACTS("cs-aes128-sha1", CS_AES128_SHA1),
    CS_KEY(SCHEME_CS_AES128_SHA1, AES128_ROUNDS), FOR_CS_KEYS, FOR_CS(cs_sha1)};

static const definition ccm_aes128 = {
    {"ccm-aes128", "standard", "", "Secrecy is lost, and the standard promises nothing more.",
     TINSEAL_CCM_AES128_KEY_SIZE, CCM_NONCES, CCM_TAGS,
     1, POWER(16) - 1, POWER(CCM_SIZE_BITS), POWER(CCM_SIZE_BITS)},
    KEY(SCHEME_CCM_AES128, MODE_CCM, 0, AES128_ROUNDS, 16, CCM_SIZE_BITS),
    FOR_AES(aes_expand), FOR_AES(ccm)};

static const definition ascon_aead128 = {
    {"ascon-aead128", "standard", "", "Shows how far two messages agree, and the XOR of the next block.",
     TINSEAL_ASCON_AEAD128_KEY_SIZE, ONLY(TINSEAL_ASCON_AEAD128_NONCE_SIZE),
     {TINSEAL_ASCON_AEAD128_TAG_SIZE, 8, 16, 1}, ANY_BYTES(ASCON_SIZE_BITS)},
    KEY(SCHEME_ASCON_AEAD128, MODE_ASCON, 0, 0, 16, ASCON_SIZE_BITS),
    FOR_WORDS(ascon_expand), FOR_WORDS(ascon)};
/* clang-format on */

#endif
