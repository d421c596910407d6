/* The modes over AES, on any CPU. */
#include "../../cipher/aes.h"
#include "../backend.h"

typedef struct {
    const tinseal_key *key;
} cipher;

#define BLOCK_CAPACITY AES_BLOCK_SIZE
#define block_size(E) ((void)(E), (size_t)AES_BLOCK_SIZE)
#include "loops.h"
#include "bytes.h"

INLINE void encrypt(cipher *E, block *b)
{
    tsl_aes_encrypt(aes_round_keys(E->key), E->key->rounds, b->bytes, b->bytes, NULL);
}

static void encrypt_two(cipher *E, block *b, block *c)
{
    tsl_aes_encrypt(aes_round_keys(E->key), E->key->rounds, b->bytes, c->bytes, NULL);
}

INLINE void encrypt_tapped(cipher *E, block *b, block *t)
{
    tsl_aes_encrypt(aes_round_keys(E->key), E->key->rounds, b->bytes, b->bytes, t->bytes);
}

INLINE void decrypt_tapped(cipher *E, block *b, block *t)
{
    tsl_aes_decrypt(aes_round_keys(E->key), E->key->rounds, b->bytes, t->bytes);
}

INLINE void first_key_block(cipher *E, block *b)
{
    for (size_t c = 0; c < 4; c++) {
        store32_le(b->bytes + 4 * c, aes_round_keys(E->key)[c]);
    }
}

INLINE void aes_next_key(block *key, uint8_t constant)
{
    tsl_aes_keyed_round(NULL, key->bytes, constant, false);
}

INLINE void aes_keyed_round(block *b, block *key, uint8_t constant, bool last)
{
    tsl_aes_keyed_round(b->bytes, key->bytes, constant, last);
}

#include "../../driver/ale.h"
#include "../../driver/ccm.h"
#include "../../driver/cloc.h"
#include "../../driver/cs.h"
#include "../../driver/jambu.h"
#include "in_place.h"

STATIC_ASSERT(sizeof(cloc_state) == 2 * AES_BLOCK_SIZE, cloc_has_two_blocks_of_state);
STATIC_ASSERT(sizeof(jambu_state) == 3 * AES_BLOCK_SIZE / 2, jambu_has_three_halves_of_state);

void tsl_portable_aes_expand(tinseal_key *key, const uint8_t *secret)
{
    aes_expand(aes_round_keys_to_fill(key), secret, key->rounds, tsl_aes_sub_word);
}

ENGINE(tsl_portable_cloc_aes, cloc)
ENGINE(tsl_portable_jambu_aes, jambu)
ENGINE(tsl_portable_ale, ale)
ENGINE(tsl_portable_ccm, ccm)

/* CS computes with the key itself, which then passes through registers. */
#define CS_ENGINE(name, mode)                                                               \
    static NOINLINE_ON_HOSTS ENGINE(mode##_engine, mode)                                    \
    int name(const tinseal_key *key, any_state *state, const job *work, stage_flags stages) \
    {                                                                                       \
        const int result = mode##_engine(key, state, work, stages);                         \
        wipe_stack(1024);                                                                   \
        return result;                                                                      \
    }

CS_ENGINE(tsl_portable_cs, cs)
CS_ENGINE(tsl_portable_cs_sha1, cs_sha1)
