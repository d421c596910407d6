/*
 * Runs the subject over known answers: in both directions, apart and in place, and with each buffer
 * at another offset from case to case. Prints the number of cases, then the report.
 */
#include "expect.h"
#include "subject.h"

#include <string.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#define read_flash memcpy_P
#define compare_flash memcmp_P
#else
#define read_flash memcpy
#define compare_flash memcmp
#endif

enum { CAPACITY = 600, SLACK = 8, UNTOUCHED = 0xA5, STREAM_PIECE = 7 };
enum { VALID = 1, REFUSED = 2, END = 0 };

/*
 * In flash. Each case has a header (its kind, the sizes of nonce and tag, then of associated data
 * and message in two bytes each, low first), and then key, nonce, data, message and sealed message.
 */
extern const uint8_t known_answers[];

typedef struct {
    uint8_t kind, nonce_size, tag_size;
    size_t ad_size, size, sealed_size;
    const uint8_t *nonce, *ad;       /* in RAM */
    const uint8_t *message, *sealed; /* in flash */
} known_answer;

typedef union {
    uint32_t aligned;
    uint8_t bytes[CAPACITY + TINSEAL_MAX_TAG_SIZE + SLACK];
} buffer;

static buffer first, second, parameters;

/* In 64 cases, buffers 0 to 2 take every combination of alignments. */
static uint8_t *place(buffer *b, unsigned which)
{
    return b->bytes + (current_case >> 2 * which) % 4;
}

static uint8_t *output_of(size_t size)
{
    memset(second.bytes, UNTOUCHED, size + SLACK);
    return place(&second, 1);
}

static bool is_exactly(const uint8_t *output, const uint8_t *expected, size_t size)
{
    return compare_flash(output, expected, size) == 0 && all_are(output + size, 4, UNTOUCHED) &&
           all_are(second.bytes, (size_t)(output - second.bytes), UNTOUCHED);
}

static void check_apart(const known_answer *c)
{
    uint8_t *in = read_flash(place(&first, 0), c->message, c->size);
    uint8_t *out = output_of(c->sealed_size);
    EXPECT(tinseal_encrypt(subject_key, out, c->nonce, c->ad, c->ad_size, in, c->size) == 0);
    EXPECT(is_exactly(out, c->sealed, c->sealed_size));

    read_flash(in, c->sealed, c->sealed_size);
    out = output_of(c->size);
    EXPECT(tinseal_decrypt(subject_key, out, c->nonce, c->ad, c->ad_size, in, c->sealed_size) == 0);
    EXPECT(is_exactly(out, c->message, c->size));
}

static void check_in_place(const known_answer *c)
{
    uint8_t *text = read_flash(place(&first, 0), c->message, c->size);
    uint8_t *tag = output_of(c->tag_size);
    EXPECT(tinseal_encrypt_detached(subject_key, text, tag, c->nonce, c->ad, c->ad_size, text,
                                    c->size) == 0);
    EXPECT(compare_flash(text, c->sealed, c->size) == 0);
    EXPECT(is_exactly(tag, c->sealed + c->size, c->tag_size));
    EXPECT(tinseal_decrypt_detached(subject_key, text, c->nonce, c->ad, c->ad_size, text, c->size,
                                    tag) == 0);
    EXPECT(compare_flash(text, c->message, c->size) == 0);
}

static void check_verify(const known_answer *c)
{
    uint8_t *in = read_flash(place(&first, 0), c->sealed, c->sealed_size);
    EXPECT(tinseal_verify(subject_key, c->nonce, c->ad, c->ad_size, in, c->sealed_size) == 0);
    EXPECT(compare_flash(in, c->sealed, c->sealed_size) == 0);
}

static void check_refused(const known_answer *c, uint8_t flipped_bits, uint8_t flipped_twice)
{
    uint8_t *in = read_flash(place(&first, 0), c->sealed, c->sealed_size);
    uint8_t *out = output_of(c->size);
    in[c->sealed_size - 1 - current_case % c->sealed_size] ^= flipped_bits;
    if (flipped_twice) { /* Like differences in two words of a tag must not cancel. */
        in[c->sealed_size - 1] ^= flipped_twice;
        in[c->sealed_size - 5] ^= flipped_twice;
    }
    EXPECT(tinseal_decrypt(subject_key, out, c->nonce, c->ad, c->ad_size, in, c->sealed_size) ==
           TINSEAL_ERR_FORGED);
    EXPECT(all_are(out, c->size, 0));
}

static void check_stream(const known_answer *c)
{
    tinseal_stream stream;
    int result = tinseal_encrypt_start(&stream, subject_key, c->nonce);
    if (result == TINSEAL_ERR_UNSUPPORTED) {
        return; /* CCM has no streams */
    }
    const uint8_t *in = read_flash(place(&first, 0), c->message, c->size);
    uint8_t *out = output_of(c->sealed_size);
    const size_t split = c->size < STREAM_PIECE ? 0 : STREAM_PIECE;
    size_t written = 0;
    result |= tinseal_stream_ad(&stream, c->ad, c->ad_size);
    result |= tinseal_encrypt_update(&stream, out, &written, in, split);
    result |= tinseal_encrypt_update(&stream, out + written, &written, in + split, c->size - split);
    result |= tinseal_encrypt_finish(&stream, out + c->size);
    EXPECT(result == TINSEAL_OK && is_exactly(out, c->sealed, c->sealed_size));

    result = tinseal_decrypt_unverified_start(&stream, subject_key, c->nonce);
    if (result == TINSEAL_ERR_UNSUPPORTED) {
        return; /* nor does ALE decrypt in pieces */
    }
    result |= tinseal_stream_ad(&stream, c->ad, c->ad_size);
    result |= tinseal_decrypt_unverified_update(&stream, out, &written, out, c->size);
    result |= tinseal_decrypt_finish(&stream, out + c->size);
    memset(out + c->size, UNTOUCHED, c->tag_size);
    EXPECT(result == TINSEAL_OK && is_exactly(out, c->message, c->size));
}

/* Reads the case at `next` and sets up its key. Returns where the following case begins. */
static const uint8_t *prepare(known_answer *c, const uint8_t *next)
{
    uint8_t header[7];
    read_flash(header, next, sizeof header);
    next += sizeof header;
    *c = (known_answer){.kind = header[0], .nonce_size = header[1], .tag_size = header[2]};
    if (c->kind == END) {
        return NULL;
    }
    c->ad_size = header[3] | (size_t)header[4] << 8;
    c->size = header[5] | (size_t)header[6] << 8;
    c->sealed_size = c->size + c->tag_size;

    const uint8_t *secret = read_flash(place(&first, 0), next, subject_key_size);
    EXPECT(subject_init(secret, c->nonce_size, c->tag_size) == TINSEAL_OK);
    next += subject_key_size;
    c->nonce = read_flash(place(&parameters, 2), next, c->nonce_size + c->ad_size);
    c->ad = c->nonce + c->nonce_size;
    c->message = next + c->nonce_size + c->ad_size;
    c->sealed = c->message + c->size;
    return c->sealed + c->sealed_size;
}

void firmware(void)
{
    known_answer c;
    for (const uint8_t *next = prepare(&c, known_answers); next; next = prepare(&c, next)) {
        if (c.kind == REFUSED) {
            check_refused(&c, 0, 0);
        } else {
            check_apart(&c);
            check_in_place(&c);
        }
        /* The other calls take turns, which keeps a simulated run short. */
        if (c.kind == VALID && current_case % 3 == 0) {
            check_verify(&c);
        } else if (c.kind == VALID && current_case % 3 == 1) {
            const uint8_t bit = (uint8_t)(1U << current_case % 8);
            check_refused(&c, bit, 0);
            if (current_case % 4 == 0 && c.sealed_size > 4) {
                check_refused(&c, 0, bit);
            }
        } else if (c.kind == VALID) {
            check_stream(&c);
        }
        current_case++;
    }
    print_number(current_case);
    print(" cases, ");
    report();
}
