/* What the library knows of one scheme, and how that makes a key. */
#ifndef TSL_DEFINITION_H
#define TSL_DEFINITION_H

#include "../backend/backend.h"
#include "../mode/limits.h"

/* tinseal_key.scheme, in the order of the table. */
enum {
    SCHEME_CUSTOM,
    SCHEME_CLOC_AES128,
    SCHEME_CLOC_AES128_N12T8,
    SCHEME_CLOC_AES128_N8T8,
    SCHEME_CLOC_TWINE80_N6T4,
    SCHEME_JAMBU_AES128,
    SCHEME_JAMBU_SIMON128_128,
    SCHEME_JAMBU_SIMON96_96,
    SCHEME_JAMBU_SIMON64_96,
    SCHEME_ALE,
    SCHEME_CS_AES128,
    SCHEME_CS_AES192,
    SCHEME_CS_AES256,
    SCHEME_CS_AES128_SHA1,
    SCHEME_CCM_AES128,
    SCHEME_ASCON_AEAD128
};

typedef struct {
    tinseal_scheme facts;
    tinseal_key key; /* what all of its keys have in common */
    expander *expand[BACKEND_COUNT];
    engine *run[BACKEND_COUNT];
} definition;

#ifdef TSL_SHORTCUTS
/* clang-format off */
#define SHORTCUTS_OF(mode) {FOR_SHORTCUT(mode##_encrypt), FOR_SHORTCUT(mode##_decrypt)}
/* clang-format on */

ALWAYS_INLINE void set_shortcuts(const definition *scheme, tinseal_key *key, unsigned backend)
{
    static shortcut *const cloc[2][BACKEND_COUNT] = SHORTCUTS_OF(cloc);
    static shortcut *const jambu[2][BACKEND_COUNT] = SHORTCUTS_OF(jambu);
    static shortcut *const ale[2][BACKEND_COUNT] = SHORTCUTS_OF(ale);
    static shortcut *const ccm[2][BACKEND_COUNT] = SHORTCUTS_OF(ccm);
    const uint8_t mode = scheme->key.mode;
    for (size_t i = 0; i < 2; i++) {
        key->shortcuts[i] = scheme->key.rounds == 0 ? NULL /* not over AES */
                            : mode == MODE_CLOC     ? cloc[i][backend]
                            : mode == MODE_JAMBU    ? jambu[i][backend]
                            : mode == MODE_ALE      ? ale[i][backend]
                            : mode == MODE_CCM      ? ccm[i][backend]
                                                    : NULL;
    }
}
#else
#define set_shortcuts(scheme, key, backend) (void)0
#endif

/* Sets every member of `key` but its code, if the scheme has these sizes. */
ALWAYS_INLINE int describe_key(const definition *scheme, tinseal_key *key, size_t nonce_size,
                               size_t tag_size)
{
    if (!size_is_among(nonce_size, scheme->facts.nonce) ||
        !size_is_among(tag_size, scheme->facts.tag)) {
        return TINSEAL_ERR_SIZE;
    }
    key->nonce_size = (uint8_t)nonce_size;
    key->tag_size = (uint8_t)tag_size;
    key->scheme = scheme->key.scheme;
    key->mode = scheme->key.mode;
    key->parameter = scheme->key.parameter;
    key->rounds = scheme->key.rounds;
    key->rate = scheme->key.rate;
    key->size_bits = scheme->key.size_bits;
    return TINSEAL_OK;
}

ALWAYS_INLINE int set_up(const definition *scheme, tinseal_key *key, const uint8_t *secret,
                         size_t nonce_size, size_t tag_size, unsigned backend)
{
    if (!key) {
        return TINSEAL_ERR_ARGUMENT;
    }
    key->engine = NULL;
    int result = secret ? describe_key(scheme, key, nonce_size, tag_size) : TINSEAL_ERR_ARGUMENT;
    if (result == TINSEAL_OK) {
        key->engine = scheme->run[backend];
        set_shortcuts(scheme, key, backend);
        scheme->expand[backend](key, secret);
    }
    return result;
}

/* A row of the table, and a back end for it. */
typedef struct {
    const definition *scheme;
    unsigned backend;
} choice;

/* Settles the options, and sets all of `key` but its round keys. */
int tsl_choose(choice *chosen, tinseal_key *key, const tinseal_scheme *scheme,
               const tinseal_options *options);

#endif
