/* Many messages in one call. */
#include "batch.h"
#include "../cipher/aes.h"

enum { FEWEST_FOR_LANES = 4 };

#ifndef TSL_LANES
#define tsl_run_in_lanes(b, items, count) false
#endif

void tsl_run_alone(batch *b, tinseal_item *item)
{
    const tinseal_key *key = item->secret ? &b->key.base : item->key;
    if (item->secret ? item->key != NULL : !key_fits(key, &b->key.base)) {
        key = NULL;
    } else if (item->secret && item->secret != b->expanded) {
        b->chosen.scheme->expand[b->chosen.backend](&b->key.base, item->secret);
        b->expanded = item->secret;
    }
    item->result = (b->direction == ENCRYPT ? tinseal_encrypt : tinseal_decrypt)(
        key, item->out, item->nonce, item->ad, item->ad_size, item->in, item->in_size);
    b->any_failed |= item->result != TINSEAL_OK;
}

static int run_many(const tinseal_scheme *scheme, const tinseal_options *options,
                    tinseal_item *items, size_t count, stage_flags direction)
{
    if (is_missing(items, count)) {
        return TINSEAL_ERR_ARGUMENT;
    }
    batch b;
    int result = tsl_choose(&b.chosen, &b.key.base, scheme, options);
    b.direction = direction;
    b.any_failed = false;
    b.expanded = NULL;

    if (result != TINSEAL_OK) {
        for (size_t i = 0; i < count; i++) {
            items[i].result = result;
        }
    } else if (count < FEWEST_FOR_LANES || !tsl_run_in_lanes(&b, items, count)) {
        for (size_t i = 0; i < count; i++) {
            tsl_run_alone(&b, &items[i]);
        }
    }
    if (b.expanded) {
        const bool small = b.key.base.rounds == AES128_ROUNDS && b.key.base.mode != MODE_CS;
        tinseal_wipe(&b.key, small ? sizeof b.key.aes128 : sizeof b.key);
    }
    for (size_t i = 0; b.any_failed && result == TINSEAL_OK; i++) {
        result = items[i].result;
    }
    return result;
}

int tinseal_encrypt_many(const tinseal_scheme *scheme, const tinseal_options *options,
                         tinseal_item *items, size_t count)
{
    return run_many(scheme, options, items, count, ENCRYPT);
}

int tinseal_decrypt_many(const tinseal_scheme *scheme, const tinseal_options *options,
                         tinseal_item *items, size_t count)
{
    return run_many(scheme, options, items, count, DECRYPT);
}
