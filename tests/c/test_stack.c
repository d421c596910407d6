/* How much stack a batch of an optimised build takes, and what text it leaves there. */
#include "support.h"

#include <ucontext.h>

enum { COUNT = 40, SIZE = 1000, PROMISED = 40 * 1024 };

static uint8_t stack[4 * PROMISED];
static uint8_t texts[COUNT][2048];
static tinseal_item items[COUNT];
static const subject *current;
static int result;

static void run_on_the_stack(void (*call)(void), const subject *s)
{
    ucontext_t here;
    ucontext_t there;
    current = s;
    memset(stack, 0xAA, sizeof stack);
    assert_int_equal(getcontext(&there), 0);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    there.uc_link = &here;
    makecontext(&there, call, 0);
    assert_int_equal(swapcontext(&here, &there), 0);
    assert_true(all_are(stack, 0xAA, sizeof stack - PROMISED));
}

static bool stack_holds(const uint8_t *bytes, size_t size)
{
    for (size_t at = sizeof stack - PROMISED; at + size <= sizeof stack; at++) {
        if (memcmp(stack + at, bytes, size) == 0) {
            return true;
        }
    }
    return false;
}

static void open_batch(void)
{
    result = tinseal_decrypt_many(current->scheme, &current->options, items, COUNT);
}

static void lanes_leave_no_plaintext_of_a_forged_message(void **state)
{
    (void)state;
    EACH_SUBJECT (s, "") {
        const size_t size = text_size(&s, SIZE);
        uint8_t plain[2048];
        memset(plain, 0x5C, size);
        for (size_t i = 0; i < COUNT; i++) {
            assert_ok(tinseal_encrypt(s.key, texts[i], s.nonce, NULL, 0, plain, size));
            texts[i][size] ^= 1;
            items[i] = (tinseal_item){s.secret,          NULL,     s.nonce, NULL, 0, texts[i],
                                      size + s.tag_size, texts[i], 1};
        }
        run_on_the_stack(open_batch, &s);
        assert_int_equal(result, TINSEAL_ERR_FORGED);
        assert_false(stack_holds(plain, 4));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_leave_no_plaintext_of_a_forged_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
