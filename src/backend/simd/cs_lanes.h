/*
 * CS with LANES neighbouring blocks of one message side by side. Include a CPU's vector.h first.
 *
 * Lane l takes blocks l, l + LANES and so on, so its mask starts as R x^l, and both its mask and
 * its share of A advance by x^LANES. At the end A is the sum of the shares times x^(LANES - 1 - l).
 */
#include "../../cipher/aes.h"
#include "../../driver/piece.h"
#include "../backend.h"

enum { LANES = VECTORS * LANES_PER_VECTOR, STRIDE = LANES * LANE_SIZE };

#define EACH_VECTOR(i) \
    UNROLL             \
    for (size_t i = 0; (i) < VECTORS; (i)++)

typedef struct {
    vec v[VECTORS];
} block;

typedef struct {
    vec round_keys[AES256_ROUNDS + 1];
    size_t rounds;
    vec inverse_keys[AES256_ROUNDS];
} cipher;

#define BLOCK_SIZE 16
#define REREAD_KEYS() (void)0
#define aes_rounds(E) ((E)->rounds)
#define round_key(E, round, i) ((void)(i), (E)->round_keys[round])
#define inverse_key(E, round, i) ((E)->inverse_keys[round])

#define piece_input(p, i) vec_load((p).in + (i)*VECTOR_SIZE)
#define piece_output(p, i, v) vec_store((p).out + (i)*VECTOR_SIZE, v)
#include "uniform.h"

#include "block.h"

#include "aes.h"
#include "aes_inverse.h"

#include "../../mode/cs.h"

#define REVERSED (15 - INDICES)

/* Each lane times x to the power in its words, which is below 57. */
ALWAYS_INLINE vec times_powers_of_x(vec v, vec64 powers)
{
    const vec64 words = (vec64)vec_shuffle(v, REVERSED);
    const vec carries = (vec)(words >> 1 >> (63 - powers));
    const vec wrapped = vec_times_87(vec_shuffle(carries, INDICES | 8));
    return vec_shuffle((vec)(words << powers) ^ vec_later(carries, 8) ^ wrapped, REVERSED);
}

/*
 * Times x^LANES, which is a move of whole bytes. Multiplications compete with AES rounds, so one
 * reduces the bytes that fall out of two vectors, each in a word of its own.
 */
ALWAYS_INLINE void advance(block *b)
{
    const uint8_t moved = LANES / 8;
    const vec tops = moved == 1 ? BYTES(0, NO, NO, NO, 8, NO, NO, NO, NO_WORD, NO_WORD)
                                : BYTES(1, 0, NO, NO, 9, 8, NO, NO, NO_WORD, NO_WORD);
    const vec rest = (INDICES + moved) | (vec)(INDICES + moved > 15);
    const vec elsewhere = (vec)(INDICES < 12);
    UNROLL
    for (size_t i = 0; i < VECTORS; i += 2) {
        const vec reduced = vec_times_87(vec_shuffle(vec_first_halves(b->v[i], b->v[i + 1]), tops));
        b->v[i] = vec_shuffle(b->v[i], rest) ^ vec_shuffle(reduced, REVERSED | elsewhere);
        b->v[i + 1] =
            vec_shuffle(b->v[i + 1], rest) ^ vec_shuffle(reduced, (REVERSED + 4) | elsewhere);
    }
}

ALWAYS_INLINE vec64 lane_numbers(size_t i)
{
    vec64 numbers = {0};
    UNROLL
    for (size_t word = 0; word < 2 * LANES_PER_VECTOR; word++) {
        numbers[word] = i * LANES_PER_VECTOR + word / 2;
    }
    return numbers;
}

/* Runs whole strides of `text`, from and into the state of one message: A, then R. */
ALWAYS_INLINE void cs_strides(const tinseal_key *key, size_t rounds, uint8_t *state, piece text,
                              stage_flags direction)
{
    cipher E;
    E.rounds = rounds;
    UNROLL
    for (size_t round = 0; round <= rounds; round++) {
        const lane round_key = lane_load(aes_round_keys(key) + 4 * round);
        E.round_keys[round] = vec_repeat(round_key);
        if ((direction & DECRYPT) && round < rounds) {
            E.inverse_keys[round] = vec_repeat(aes_unmix_columns(round_key));
        }
    }

    cs_state s;
    EACH_VECTOR (i) {
        s.a.v[i] = vec_repeat(lane_load(state)) & (vec)(lane_numbers(i) == LANES - 1);
        s.r.v[i] = times_powers_of_x(vec_repeat(lane_load(state + LANE_SIZE)), lane_numbers(i));
    }
    while (text.size >= STRIDE) {
        /* The next masks are started first, so that they are ready when the rounds end. */
        cs_state here = {{{ZERO}}, s.r};
        advance(&s.r);
        cs_crypt(&E, &here, take_text(&text, STRIDE), direction);
        advance(&s.a);
        block_xor(&s.a, &here.a);
    }

    vec shares = ZERO;
    EACH_VECTOR (i) {
        shares ^= times_powers_of_x(s.a.v[i], LANES - 1 - lane_numbers(i));
    }
    lane parts[LANES_PER_VECTOR];
    vec_split(parts, shares);
    for (size_t j = 1; j < LANES_PER_VECTOR; j++) {
        parts[0] ^= parts[j];
    }
    lane_store(state, parts[0]);
    vec_split(parts, s.r.v[0]);
    lane_store(state + LANE_SIZE, parts[0]);
}

typedef void strides(const tinseal_key *key, uint8_t *state, piece text, stage_flags direction);

/* How deep the round keys and masks lie that did not fit in registers. */
#ifdef __clang__
enum { SPILLED = 4096 };
#else
enum { SPILLED = 1024 };
#endif

/* `narrow` is the scheme's engine for one block at a time, which does all but the strides. */
static int cs_wide(engine *narrow, strides *wide, const tinseal_key *key, any_state *state,
                   const job *work, stage_flags stages)
{
    if (work->size < STRIDE || work->size % LANE_SIZE != 0 || work->ad_size > 0) {
        return narrow(key, state, work, stages);
    }
    job rest = *work;
    if (stages & START) {
        rest.size = 0;
        (void)narrow(key, state, &rest, START);
    }
    wide(key, state->bytes, text_of(work), stages & VERIFY);
    rest.size = work->size % STRIDE;
    rest.in += work->size - rest.size;
    rest.out += work->size - rest.size;
    int result = narrow(key, state, &rest, stages & (VERIFY | TEXT_ENDS));
    wipe_stack(SPILLED);
    return result;
}

#define STRIDES(name, rounds)                                                                      \
    static __attribute__((noinline)) void name(const tinseal_key *key, uint8_t *state, piece text, \
                                               stage_flags direction)                              \
    {                                                                                              \
        if (direction == ENCRYPT) {                                                                \
            cs_strides(key, rounds, state, text, ENCRYPT);                                         \
        } else {                                                                                   \
            cs_strides(key, rounds, state, text, direction | DECRYPT);                             \
        }                                                                                          \
    }

STRIDES(strides128, AES128_ROUNDS)
STRIDES(strides192, AES192_ROUNDS)
STRIDES(strides256, AES256_ROUNDS)

#define WIDE_ENGINE(name, narrow, wide)                                                     \
    int name(const tinseal_key *key, any_state *state, const job *work, stage_flags stages) \
    {                                                                                       \
        return cs_wide(narrow, wide, key, state, work, stages);                             \
    }

#define CS_ENGINES(backend, single)                                             \
    WIDE_ENGINE(tsl_##backend##_cs128, tsl_##single##_narrow_cs128, strides128) \
    WIDE_ENGINE(tsl_##backend##_cs192, tsl_##single##_narrow_cs192, strides192) \
    WIDE_ENGINE(tsl_##backend##_cs256, tsl_##single##_narrow_cs256, strides256) \
    WIDE_ENGINE(tsl_##backend##_cs_sha1, tsl_##single##_narrow_cs_sha1, strides128)
