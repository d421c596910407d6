/* Null pointers, wrong sizes and calls out of turn, at the entry points that check their own. */
#include "link_bench.h"
#include "toy.h"

#define assert_argument(call) assert_int_equal(call, TINSEAL_ERR_ARGUMENT)
#define assert_size(call) assert_int_equal(call, TINSEAL_ERR_SIZE)

static uint8_t bytes[64], out[64];

static void set_up_keys(void **state)
{
    (void)state;
    const tinseal_scheme *scheme = tinseal_scheme_named("cloc-aes128");
    tinseal_any_key key;
    assert_argument(tinseal_init(NULL, scheme, bytes, 16, NULL));
    assert_argument(tinseal_init(&key, scheme, NULL, 16, NULL));
    assert_int_equal(tinseal_max_message_size(&key.base), 0);
    tinseal_wipe(NULL, 16);
}

static void fixed_associated_data(void **state)
{
    (void)state;
    subject s;
    tinseal_cloc_fixed_ad_key key;
    tinseal_stream stream;
    set_subject(&s, tinseal_scheme_named("cloc-aes128"), NULL);
    assert_argument(tinseal_cloc_fixed_ad_init(NULL, s.key, bytes, 1));
    assert_argument(tinseal_cloc_fixed_ad_init(&key, s.key, NULL, 1));
    assert_int_equal(tinseal_cloc_fixed_ad_init(&key, s.key, bytes, SIZE_MAX),
                     TINSEAL_ERR_TOO_LONG);
    assert_ok(tinseal_cloc_fixed_ad_init(&key, s.key, NULL, 0));
    assert_ok(tinseal_encrypt_start(&stream, &key.base, s.nonce));
    assert_int_equal(tinseal_stream_ad(&stream, bytes, 1), TINSEAL_ERR_AD);
}

static void padding(void **state)
{
    (void)state;
    size_t size;
    assert_argument(tinseal_cs_pad(NULL, &size, 1, 16, 16));
    assert_argument(tinseal_cs_pad(out, NULL, 1, 16, 16));
    assert_size(tinseal_cs_pad(out, &size, 1, 16, 10));
    assert_argument(tinseal_cs_unpad(NULL, bytes, 16, 16));
    assert_argument(tinseal_cs_unpad(&size, NULL, 16, 16));
}

static void streams_end_at_their_first_failure(void **state)
{
    (void)state;
    subject s;
    tinseal_stream stream;
    tinseal_stream other;
    size_t written;
    set_subject(&s, tinseal_scheme_named("cs-aes128"), NULL);
    assert_ok(tinseal_encrypt_start(&stream, s.key, s.nonce));
    assert_argument(tinseal_encrypt_update(&stream, out, &written, NULL, 16));
    assert_int_equal(tinseal_stream_ad(&stream, bytes, 1), TINSEAL_ERR_ORDER);
    assert_int_equal(tinseal_encrypt_update(&stream, out, &written, bytes, 16), TINSEAL_ERR_ORDER);
    assert_ok(tinseal_encrypt_start(&other, s.key, s.nonce));
    assert_int_equal(tinseal_cs_join(&stream, &other), TINSEAL_ERR_ORDER);

    assert_ok(tinseal_encrypt_start(&stream, s.key, s.nonce));
    assert_argument(tinseal_encrypt_update(&stream, NULL, &written, bytes, 16));
    assert_ok(tinseal_encrypt_start(&stream, s.key, s.nonce));
    assert_argument(tinseal_cs_join(&stream, NULL));
}

static void a_batch_refuses_a_key_of_other_sizes(void **state)
{
    (void)state;
    const tinseal_options others[] = {{.nonce_size = 8}, {.tag_size = 8}};
    subject s;
    set_subject(&s, tinseal_scheme_named("cloc-aes128"), NULL);
    for (size_t i = 0; i < 2; i++) {
        tinseal_item item = {.key = s.key, .nonce = s.nonce, .out = out};
        assert_argument(tinseal_encrypt_many(s.scheme, &others[i], &item, 1));
    }
}

static void custom_ciphers(void **state)
{
    (void)state;
    toy wide = {.size = 16};
    toy narrow = {.size = 8};
    toy odd = {.size = 10};
    toy_key key;
    assert_argument(tinseal_custom_jambu_init(NULL, NULL));
    assert_size(toy_init(&key, &odd, "cloc", 4, 4));
    assert_size(toy_init(&key, &odd, "ccm", 13, 8));
    assert_size(toy_init(&key, &wide, "cloc", 0, 8));
    assert_size(toy_init(&key, &wide, "ccm", 6, 8));
    assert_size(toy_init(&key, &wide, "ccm", 13, 5));
    assert_size(toy_init(&key, &wide, "caesar", 12, 16));
    assert_size(toy_init(&key, &wide, "caesar", 10, 8));
    assert_size(toy_init(&key, &narrow, "caesar", 5, 4));
    assert_size(toy_init(&key, &narrow, "caesar", 6, 8));

    tinseal_tapped_cipher c = toy_cipher(&wide);
    assert_argument(tinseal_custom_cloc_init(&key.plain, &c.cipher, (tinseal_cloc_form)7, 12, 8));
    assert_argument(tinseal_custom_cs_init(&key.cs, &c, NULL));
    c.encrypt_tapped = NULL;
    assert_argument(tinseal_custom_cs_init(&key.cs, &c, bytes));
    c.cipher.encrypt = NULL;
    assert_argument(tinseal_custom_jambu_init(&key.plain, &c.cipher));
}

static void links(void **state)
{
    (void)state;
    static bench b;
    tinseal_link_retained note;
    set_up_bench(&b, (medium)0, 4);
    assert_ok(boot(&b));
    assert_argument(tinseal_link_open(&b.link, out, sizeof out, NULL, 1, bytes, 30));
    tinseal_link_suspend(&b.link, NULL);
    assert_argument(tinseal_link_open(&b.link, out, sizeof out, NULL, 0, bytes, 30));

    tinseal_link *const without_a_note[] = {NULL, &b.link};
    for (size_t i = 0; i < 2; i++) {
        memset(&note, 1, sizeof note);
        tinseal_link_suspend(without_a_note[i], &note);
        assert_true(all_are(&note, 0, sizeof note));
    }

    tinseal_link_config configs[] = {b.config, b.config, b.config};
    configs[0].scheme = NULL;
    configs[1].read = NULL;
    configs[2].write = NULL;
    for (size_t i = 0; i < 3; i++) {
        assert_argument(tinseal_link_resume(&b.link, &configs[i], &note));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(set_up_keys),
        cmocka_unit_test(fixed_associated_data),
        cmocka_unit_test(padding),
        cmocka_unit_test(streams_end_at_their_first_failure),
        cmocka_unit_test(a_batch_refuses_a_key_of_other_sizes),
        cmocka_unit_test(custom_ciphers),
        cmocka_unit_test(links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
