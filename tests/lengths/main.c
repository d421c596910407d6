/*
 * Usage: lengths BITS SCHEME_PREFIX
 *
 * A message and its associated data each have just over 2^BITS bytes. That is refused, or one call
 * gives the tag of a second way: an oracle for CCM and ALE, and else a stream that takes small
 * pieces.
 */
#include <stdio.h>

#include "oracle.h"

enum { PIECE = 1 << 20, EXTRA = 16, ITEMS = 4 };

static size_t boundary;
static const char *prefix;
static uint8_t *ad, *text;

/* Pages that are only read take no memory. */
static uint8_t *zeros(size_t size, int protection)
{
    uint8_t *bytes =
        mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

/* Each piece begins with its offset, so that none can stand in for another. */
static void write_message(size_t size)
{
    memset(text, 0, size);
    for (size_t at = 0; at < size; at += PIECE) {
        memcpy(text + at, &at, sizeof at);
    }
}

static void expect_message(size_t size)
{
    static uint8_t piece[PIECE];
    for (size_t at = 0; at < size; at += PIECE) {
        memcpy(piece, &at, sizeof at);
        assert_true(memcmp(text + at, piece, size - at < PIECE ? size - at : PIECE) == 0);
    }
}

static void encrypt_in_pieces(const subject *s, size_t a_size, size_t size)
{
    tinseal_stream stream;
    size_t written;
    assert_ok(tinseal_encrypt_start(&stream, s->key, s->nonce));
    for (size_t at = 0; at < a_size; at += PIECE) {
        assert_ok(tinseal_stream_ad(&stream, ad + at, a_size - at < PIECE ? a_size - at : PIECE));
    }
    for (size_t at = 0; at < size; at += PIECE) {
        assert_ok(tinseal_encrypt_update(&stream, text + at, &written, text + at,
                                         size - at < PIECE ? size - at : PIECE));
    }
    assert_ok(tinseal_encrypt_finish(&stream, text + size));
}

/* Items may share what they only read. */
static void check_batch(const subject *s, size_t a_size)
{
    uint8_t tags[ITEMS + 1][TINSEAL_MAX_TAG_SIZE];
    tinseal_item items[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        items[i] = (tinseal_item){NULL, s->key, s->nonce, ad, a_size, NULL, 0, tags[i], 0};
    }
    assert_ok(tinseal_encrypt_many(s->scheme, &s->options, items, ITEMS));
    assert_ok(tinseal_encrypt(s->key, tags[ITEMS], s->nonce, ad, a_size, NULL, 0));
    assert_memory_equal(tags[ITEMS - 1], tags[ITEMS], s->tag_size);
}

static void check_scheme(const subject *s, size_t size)
{
    const size_t a_size = ad_size(s, size);
    uint8_t tag[TINSEAL_MAX_TAG_SIZE];
    write_message(size);
    if (is(s, "ccm")) {
        ccm_by_openssl(s, ad, a_size, text, size);
    } else if (is(s, "ale")) {
        ale_written_out(s, ad, a_size, text, size);
    } else {
        encrypt_in_pieces(s, a_size, size);
    }
    memcpy(tag, text + size, s->tag_size);

    write_message(size);
    assert_ok(tinseal_encrypt(s->key, text, s->nonce, ad, a_size, text, size));
    assert_memory_equal(text + size, tag, s->tag_size);
    assert_ok(tinseal_decrypt(s->key, text, s->nonce, ad, a_size, text, size + s->tag_size));
    expect_message(size);
    if (is(s, "ccm") || is(s, "ale")) {
        check_batch(s, a_size);
    }
}

static void long_messages_are_right(void **state)
{
    (void)state;
    ad = zeros(boundary + PIECE, PROT_READ | PROT_WRITE);
    text = zeros(boundary + PIECE, PROT_READ | PROT_WRITE);
    memset(ad + boundary - 1, 0xAD, 2);

    size_t count = 0;
    EACH_SUBJECT (s, prefix) {
        if (strcmp(s.options.backend, tinseal_backend_at(0)) != 0) {
            break;
        }
        s.options.nonce_size = s.scheme->nonce.min; /* which leaves CCM room for the length */
        assert_ok(tinseal_init(&s.storage, s.scheme, s.secret, s.scheme->key_size, &s.options));
        const size_t most = tinseal_max_message_size(s.key);
        if (most >= boundary) {
            const size_t size = most == boundary ? most : boundary + EXTRA;
            printf("%s: %zu bytes\n", s.scheme->name, size);
            check_scheme(&s, size);
            count++;
        }
    }
    assert_true(count > 0);
}

static void expect_refusal(const subject *s, uint8_t *untouchable, size_t a_size, size_t size)
{
    uint8_t *const u = untouchable;
    tinseal_item items[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        items[i] = (tinseal_item){NULL, s->key, s->nonce, u, a_size, u, size, u, 0};
    }
    assert_int_equal(tinseal_encrypt(s->key, u, s->nonce, u, a_size, u, size),
                     TINSEAL_ERR_TOO_LONG);
    assert_int_equal(tinseal_decrypt(s->key, u, s->nonce, u, a_size, u, size + s->tag_size),
                     TINSEAL_ERR_FORGED);
    assert_int_equal(tinseal_encrypt_many(s->scheme, &s->options, items, ITEMS),
                     TINSEAL_ERR_TOO_LONG);
}

static void what_is_too_long_is_refused_unread_on_every_back_end(void **state)
{
    (void)state;
    static const unsigned bits[] = {29, 31, 32};
    uint8_t *untouchable = zeros((size_t)1 << 33, PROT_NONE);
    size_t count = 0;
    EACH_SUBJECT (s, "") {
        for (size_t i = 0; i < 3 * sizeof bits / sizeof *bits; i++) {
            const size_t size = ((size_t)1 << bits[i / 3]) + i % 3 - 1;
            if (size > tinseal_max_message_size(s.key)) {
                expect_refusal(&s, untouchable, 0, size);
                count++;
            }
            if (s.scheme->max_ad_size > 0 && size > s.scheme->max_ad_size) {
                expect_refusal(&s, untouchable, size, 0);
            }
        }
    }
    assert_true(count > 0);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return fputs("usage: lengths BITS SCHEME_PREFIX\n", stderr), EXIT_FAILURE;
    }
    boundary = (size_t)1 << strtoul(argv[1], NULL, 10);
    prefix = argv[2];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_too_long_is_refused_unread_on_every_back_end),
        cmocka_unit_test(long_messages_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
