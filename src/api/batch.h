/* What the batch calls and their scheduler share. */
#ifndef TSL_BATCH_H
#define TSL_BATCH_H

#include "checks.h"
#include "definition.h"

typedef struct {
    choice chosen;
    stage_flags direction;
    bool any_failed;
    const uint8_t *expanded; /* the secret that `key` was made from */
    tinseal_any_key key;     /* its base describes every key of the batch */
} batch;

/* Whether a prepared key has the scheme and the sizes of `wanted`. */
ALWAYS_INLINE bool key_fits(const tinseal_key *key, const tinseal_key *wanted)
{
    return is_set_up(key) && key->scheme == wanted->scheme &&
           key->nonce_size == wanted->nonce_size && key->tag_size == wanted->tag_size;
}

void tsl_run_alone(batch *b, tinseal_item *item);

/* Does nothing, and returns false, if the back end has no lanes for the scheme. */
bool tsl_run_in_lanes(batch *b, tinseal_item *items, size_t count);

#endif
