/* A CLOC key that resumes HASH after its associated data. */
#include "checks.h"

static int resume(const tinseal_key *key, any_state *state, const job *work, stage_flags stages)
{
    const tinseal_cloc_fixed_ad_key *fixed = (const tinseal_cloc_fixed_ad_key *)key;
    if (!is_set_up(fixed->parent)) {
        return TINSEAL_ERR_ARGUMENT;
    }
    if (work->ad_size > 0) {
        return TINSEAL_ERR_AD;
    }
    if (stages & START) {
        memset(state, 0, sizeof *state);
        memcpy(state, fixed->hash, sizeof fixed->hash);
    }
    stages &= (stage_flags) ~(START | AD_BEGINS);
    return fixed->parent->engine(fixed->parent, state, work, stages | fixed->stages);
}

int tinseal_cloc_fixed_ad_init(tinseal_cloc_fixed_ad_key *key, const tinseal_key *parent,
                               const uint8_t *ad, size_t ad_size)
{
    if (!key) {
        return TINSEAL_ERR_ARGUMENT;
    }
    key->base.engine = NULL;
    if (!is_set_up(parent) || is_missing(ad, ad_size)) {
        return TINSEAL_ERR_ARGUMENT;
    }
    if (parent->mode != MODE_CLOC) {
        return TINSEAL_ERR_UNSUPPORTED;
    }
    if (exceeds(ad_size, parent->size_bits)) {
        return TINSEAL_ERR_TOO_LONG;
    }

    any_state state = {{0}};
    const job work = {key->hash, ad ? ad : key->hash, ad_size, key->hash, key->hash, 0};
    int result = parent->engine(parent, &state, &work, START | AD_BEGINS);
    if (result == TINSEAL_OK) {
        memcpy(key->hash, &state, sizeof key->hash);
        key->stages = ad_size == 0 || ad_size % parent->rate != 0 ? AD_WAS_SHORT : 0;
        key->parent = parent;
        key->base = (tinseal_key){.engine = resume,
                                  .nonce_size = parent->nonce_size,
                                  .tag_size = parent->tag_size,
                                  .scheme = parent->scheme,
                                  .mode = MODE_CLOC_FIXED_AD,
                                  .rate = parent->rate,
                                  .size_bits = parent->size_bits};
    }
    wipe(&state, sizeof state);
    return result;
}
