/*
 * Whether the tool carries marks through each intrinsic and barrier that the back ends use. Compile
 * it with each VECTOR_SIZE.
 */
#include "../../src/backend/x86/target.h"
#include "marks.h"

#if VECTOR_SIZE == 16
#define follow_marks follow_marks_16
TARGET_BEGIN(AESNI)
#elif VECTOR_SIZE == 32
#define follow_marks follow_marks_32
TARGET_BEGIN(VAES256)
#else
#define follow_marks follow_marks_64
TARGET_BEGIN(VAES512)
#endif
#include "../../src/backend/x86/vector.h"

/* The first `size` bytes of `value` must be marked. */
#define FOLLOW(value, size)                       \
    do {                                          \
        const __typeof__(value) result = (value); \
        require_secret(&result, size, #value);    \
    } while (0)

#define FOLLOW_STATE_AND_KEY(round)                  \
    FOLLOW(round(secret, ZERO, known), VECTOR_SIZE); \
    FOLLOW(round(known, ZERO, secret), VECTOR_SIZE)

/* Not constants, which a compiler would fold into plainer instructions. */
static volatile uint8_t three = 3;

void follow_marks(void)
{
    const size_t part = three;
    const vec known = INDICES ^ three;
    vec secret = known;
    mark_secret(&secret, sizeof secret);

    FOLLOW_STATE_AND_KEY(aes_round);
    FOLLOW_STATE_AND_KEY(aes_last_round);
    FOLLOW_STATE_AND_KEY(aes_inverse_round);
    FOLLOW_STATE_AND_KEY(aes_last_inverse_round);
    FOLLOW(vec_shuffle(secret, known), VECTOR_SIZE);
    FOLLOW(vec_shuffle(known, secret), VECTOR_SIZE);
    FOLLOW(vec_first_halves(secret, secret), VECTOR_SIZE);
    FOLLOW(vec_times_87(secret), 8);

    lane lanes[LANES_PER_VECTOR];
    vec_split(lanes, secret);
    FOLLOW(vec_join(lanes), VECTOR_SIZE);
    FOLLOW(vec_repeat(lanes[0]), VECTOR_SIZE);
    FOLLOW(aes_unmix_columns(lanes[0]), LANE_SIZE);
    FOLLOW(lane_read((const uint8_t *)lanes, part), part);

    uint8_t stored[LANE_SIZE] = {0};
    lane_write(stored, lanes[0], part);
    require_secret(stored, part, "lane_write");

    vec square[4] = {secret, secret, secret, secret};
    vec_transpose(square);
    vec_transpose_words(square);
    require_secret(square, sizeof square, "a transposition");

    unsigned word = ((lane32)lanes[0])[0];
    SETTLE(word);
    FOLLOW(opaque(word), sizeof word);
    VEC_SETTLE(secret);
    FOLLOW(secret, VECTOR_SIZE);
}
TARGET_END
