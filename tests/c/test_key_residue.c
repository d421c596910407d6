/*
 * Whether any call of an optimised build leaves a word of a key, or of its round keys, on the
 * stack.
 *
 * The calls run on a stack of their own, which is searched after each. A word can match by chance,
 * so they run twice, with different keys: a leak shows at the same place after the same call.
 */
#include <ucontext.h>

static ucontext_t searcher, caller;
#define AFTER_CALL() (void)swapcontext(&caller, &searcher)
#include "every_call.h"

enum { STACK_WORDS = 16384, SLOTS = 1 << 16, MAX_FINDS = 4096 };

static uint32_t stack[STACK_WORDS], searched[STACK_WORDS];
static uint32_t key_words[SLOTS]; /* a hash set, in which 0 marks a free slot */
static const tinseal_scheme *current_scheme;
static const char *current_backend;

static uint32_t *slot_for(uint32_t word)
{
    size_t slot = word * 0x9E3779B1U >> 16;
    while (key_words[slot] != 0 && key_words[slot] != word) {
        slot = (slot + 1) % SLOTS;
    }
    return &key_words[slot];
}

static void remember(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        const uint32_t word = load32_le(bytes + at);
        *slot_for(word) = word;
    }
}

static void remember_key(const tinseal_scheme *scheme, const uint8_t *secret)
{
    tinseal_any_key key;
    memset(&key, 0, sizeof key);
    if (tinseal_init(&key, scheme, secret, scheme->key_size, NULL) != TINSEAL_OK) {
        abort();
    }
    remember(secret, scheme->key_size);
    remember((const uint8_t *)&key + sizeof key.base, sizeof key - sizeof key.base);
}

/* Without a current scheme, the calls use one secret in all of them, and those of a link. */
static void draw_keys(void)
{
    draw_secrets();
    memset(key_words, 0, sizeof key_words);
    for (size_t i = 0; current_scheme && i < ITEMS; i++) {
        remember_key(current_scheme, secrets.keys[i]);
    }
    for (size_t i = 0; !current_scheme && tinseal_scheme_at(i); i++) {
        remember_key(tinseal_scheme_at(i), secrets.keys[0]);
    }
    remember_key(tinseal_scheme_at(0), secrets.image.uplink_key);
    remember_key(tinseal_scheme_at(0), secrets.image.downlink_key);
}

/* The next word from `at` on that the latest call has set to a word of a key. */
static size_t next_find(size_t at)
{
    for (; at < STACK_WORDS; at++) {
        while (at % 256 == 0 && at + 256 < STACK_WORDS &&
               !memcmp(stack + at, searched + at, 1024)) {
            at += 256;
        }
        if (stack[at] != searched[at]) {
            searched[at] = stack[at];
            if (*slot_for(stack[at]) != 0) {
                break;
            }
        }
    }
    return at;
}

/* Returns the first call that leaves key material in both runs, or null. */
static const char *find_residue(void (*calls)(void))
{
    static size_t finds[MAX_FINDS];
    size_t count = 0;
    for (int run = 0; run < 2; run++) {
        draw_keys();
        memset(stack, 0, sizeof stack);
        getcontext(&caller);
        caller.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        caller.uc_link = &searcher;
        makecontext(&caller, calls, 0);

        size_t call = 0;
        while (latest_call = NULL, swapcontext(&searcher, &caller), latest_call) {
            call++;
            for (size_t at = next_find(0); at < STACK_WORDS; at = next_find(at + 1)) {
                const size_t find = call * STACK_WORDS + at;
                if (run == 0 && count < MAX_FINDS) {
                    finds[count++] = find;
                }
                for (size_t i = 0; run == 1 && i < count; i++) {
                    if (finds[i] == find) {
                        return latest_call;
                    }
                }
            }
        }
    }
    return NULL;
}

static bool is_clean(void (*calls)(void))
{
    const char *culprit = find_residue(calls);
    if (culprit) {
        printf("%s on %s: key material is left by %s\n",
               current_scheme ? current_scheme->name : "-", current_backend, culprit);
    }
    return !culprit;
}

static void current_calls(void)
{
    scheme_calls(current_scheme, current_backend);
}

static __attribute__((noinline)) int copy_without_wiping(void)
{
    uint8_t copy[256];
    memcpy(copy, secrets.keys[0], 4);
    __asm__ volatile("" : : "r"(copy) : "memory");
    return TINSEAL_OK;
}

static void planted_call(void)
{
    CALL(copy_without_wiping());
}

int main(void)
{
    if (!find_residue(planted_call)) {
        puts("a planted copy of a key went unseen");
        return EXIT_FAILURE;
    }
    current_backend = tinseal_backend_at(0);
    bool all_clean = is_clean(other_calls);
    for (size_t b = 0; (current_backend = tinseal_backend_at(b)); b++) {
        for (size_t i = 0; (current_scheme = tinseal_scheme_at(i)); i++) {
            all_clean &= is_clean(current_calls);
        }
    }
    return all_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
