/*
 * Threads share each key, and all must get the bytes that one gets alone. Under ThreadSanitizer
 * this also shows that no call writes to a key or to a global. The argument `race` plants a race.
 */
#include <pthread.h>

#include "support.h"

enum { THREADS = 4, SIZE = 160, AD_SIZE = 20, ITEMS = 20, ROOM = SIZE + TINSEAL_MAX_TAG_SIZE };

static subject shared;
static uint8_t text[SIZE], expected[ROOM];
static bool plants_race;

static void in_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, text), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        void *success;
        assert_int_equal(pthread_join(threads[i], &success), 0);
        assert_non_null(success);
    }
}

static void *set_up_own_key(void *success)
{
    tinseal_cloc_aes128_n12t8_key key;
    return tinseal_cloc_aes128_n12t8_init(&key, text) == TINSEAL_OK ? success : NULL;
}

static void threads_may_be_the_first_to_ask_about_the_cpu(void **state)
{
    (void)state;
    in_threads(set_up_own_key);
}

static bool round_trip_works(const subject *s, size_t a_size, size_t total)
{
    uint8_t out[ROOM];
    return tinseal_encrypt(s->key, out, s->nonce, text, a_size, text, SIZE) == TINSEAL_OK &&
           memcmp(out, expected, total) == 0 &&
           tinseal_decrypt(s->key, out, s->nonce, text, a_size, out, total) == TINSEAL_OK &&
           memcmp(out, text, SIZE) == 0;
}

static bool stream_works(const subject *s, size_t a_size, size_t total)
{
    tinseal_stream stream;
    uint8_t out[ROOM];
    size_t written;
    return tinseal_encrypt_start(&stream, s->key, s->nonce) == TINSEAL_OK &&
           tinseal_stream_ad(&stream, text, a_size) == TINSEAL_OK &&
           tinseal_encrypt_update(&stream, out, &written, text, SIZE) == TINSEAL_OK &&
           tinseal_encrypt_finish(&stream, out + SIZE) == TINSEAL_OK &&
           memcmp(out, expected, total) == 0;
}

static bool batch_works(const subject *s, size_t a_size, size_t total)
{
    uint8_t out[ITEMS][ROOM];
    tinseal_item items[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        items[i] = (tinseal_item){NULL, s->key, s->nonce, text, a_size, text, SIZE, out[i], 0};
    }
    return tinseal_encrypt_many(s->scheme, &s->options, items, ITEMS) == TINSEAL_OK &&
           memcmp(out[ITEMS - 1], expected, total) == 0;
}

static void *use_shared_key(void *success)
{
    subject *s = &shared;
    const size_t a_size = ad_size(s, AD_SIZE);
    const size_t total = SIZE + s->tag_size;
    if (plants_race) {
        assert_ok(tinseal_init(&s->storage, s->scheme, s->secret, s->scheme->key_size, NULL));
    }
    const bool works = round_trip_works(s, a_size, total) && batch_works(s, a_size, total) &&
                       (is(s, "ccm") || stream_works(s, a_size, total));
    return works ? success : NULL;
}

static void threads_share_a_key(void **state)
{
    (void)state;
    const subject *s = &shared;
    random_fill(text, sizeof text);
    while (next_subject(&shared, "")) {
        assert_ok(
            tinseal_encrypt(s->key, expected, s->nonce, text, ad_size(s, AD_SIZE), text, SIZE));
        in_threads(use_shared_key);
    }
}

int main(int argc, char **argv)
{
    plants_race = argc > 1 && strcmp(argv[1], "race") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_be_the_first_to_ask_about_the_cpu),
        cmocka_unit_test(threads_share_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
