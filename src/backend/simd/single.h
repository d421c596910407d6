/* The modes over AES for one message. Include a CPU's vector.h first. */
#include "../backend.h"

#define MERGE_XORS 1

typedef struct {
    const tinseal_key *key;
    size_t rounds;
    bool holds_first_key;
    vec first_key;
} cipher;

#define BLOCK_SIZE 16
#include "one_block.h"

#define aes_rounds(E) ((E)->rounds)
#define round_key(E, round, i)                       \
    ((void)(i), (round) == 0 && (E)->holds_first_key \
                    ? (E)->first_key                 \
                    : lane_load(aes_round_keys((E)->key) + 4 * (round)))
#define inverse_key(E, round, i) aes_unmix_columns(round_key(E, round, i))

#include "aes.h"
#include "aes_inverse.h"

#include "../../driver/ale.h"
#include "../../driver/ccm.h"
#include "../../driver/cloc.h"
#include "../../driver/cs.h"
#include "../../driver/jambu.h"
#include "in_registers.h"

static uint32_t sub_word(uint32_t word)
{
    return ((lane32)aes_last_round((vec)((lane32)ZERO + word), ZERO, ZERO))[0];
}

ALWAYS_INLINE void expand_key(tinseal_key *key, const uint8_t *secret)
{
    uint32_t *words = aes_round_keys_to_fill(key);
    if (key->rounds != AES128_ROUNDS) {
        aes_expand(words, secret, key->rounds, sub_word);
        return;
    }
    vec k = lane_load(secret);
    uint8_t constant = 1;
    lane_store(words, k);
    UNROLL
    for (size_t round = 1; round <= AES128_ROUNDS; round++) {
        k = vec_next_key(k, constant);
        constant = aes_next_constant(constant);
        lane_store(words + 4 * round, k);
    }
}

ALWAYS_INLINE int conclude(const tinseal_key *key, const job *work, lane tag, stage_flags direction)
{
    if (direction == ENCRYPT) {
        lane_write(work->out + work->size, tag, key->tag_size);
        return TINSEAL_OK;
    }
    const piece given = input_piece(work->in + work->size, key->tag_size);
    const lane64 halves = (lane64)((tag & piece_used(given, 0)) ^ piece_input(given, 0));
    if (!reveal_if_zero(halves[0] | halves[1])) {
        wipe(work->out, work->size);
        return TINSEAL_ERR_FORGED;
    }
    return TINSEAL_OK;
}

/* The first round key is the secret itself. A mode that is short of registers would spill it. */
enum { cloc_holds = true, jambu_holds = true, cs_holds = true, ale_holds = false };
#ifdef __clang__
enum { ccm_holds = false };
#else
enum { ccm_holds = true };
#endif

/* The members of `cipher` that follow `key`. */
#define KEYED(mode, rounds) rounds, mode##_holds, lane_load(aes_round_keys(key))

#define SHORTCUT(name, mode, direction)                                                     \
    int name(const tinseal_key *key, uint8_t *out, const uint8_t *nonce, const uint8_t *ad, \
             size_t ad_size, const uint8_t *in, size_t size)                                \
    {                                                                                       \
        const job work = {nonce, ad, ad_size, in, out, size};                               \
        cipher E = {key, KEYED(mode, AES128_ROUNDS)};                                       \
        mode##_state s = {0};                                                               \
        int result = mode##_run(&E, &s, &work, WHOLE_MESSAGE | (direction));                \
        if (result != TINSEAL_OK) {                                                         \
            return (direction) == ENCRYPT ? result : TINSEAL_ERR_FORGED;                    \
        }                                                                                   \
        return conclude(key, &work, lane_load(&s), direction);                              \
    }

#define SHORTCUTS(backend, mode)                              \
    SHORTCUT(tsl_##backend##_##mode##_encrypt, mode, ENCRYPT) \
    SHORTCUT(tsl_##backend##_##mode##_decrypt, mode, DECRYPT)

/* Only CS takes longer keys. Each size gets its own code, with the rounds unrolled. */
#define AES_ENGINES(backend)                                                 \
    void tsl_##backend##_aes_expand(tinseal_key *key, const uint8_t *secret) \
    {                                                                        \
        expand_key(key, secret);                                             \
    }                                                                        \
    SHORTCUTS(backend, cloc)                                                 \
    SHORTCUTS(backend, jambu)                                                \
    SHORTCUTS(backend, ale)                                                  \
    SHORTCUTS(backend, ccm)                                                  \
    ENGINE(tsl_##backend##_cloc_aes, cloc, KEYED(cloc, AES128_ROUNDS))       \
    ENGINE(tsl_##backend##_jambu_aes, jambu, KEYED(jambu, AES128_ROUNDS))    \
    ENGINE(tsl_##backend##_ale, ale, KEYED(ale, AES128_ROUNDS))              \
    ENGINE(tsl_##backend##_ccm, ccm, KEYED(ccm, AES128_ROUNDS))              \
    ENGINE(tsl_##backend##_narrow_cs128, cs, KEYED(cs, AES128_ROUNDS))       \
    ENGINE(tsl_##backend##_narrow_cs192, cs, KEYED(cs, AES192_ROUNDS))       \
    ENGINE(tsl_##backend##_narrow_cs256, cs, KEYED(cs, AES256_ROUNDS))       \
    ENGINE(tsl_##backend##_narrow_cs_sha1, cs_sha1, KEYED(cs, AES128_ROUNDS))
