/* Sealing uplinks and opening downlinks. */
#include "link.h"

/* A header is its kind, the id and the counter. The nonce is the last two, and then zeros. */
enum { UPLINK = LINK_VERSION << 4, DOWNLINK = LINK_VERSION << 4 | 1 };
enum { ID_AT = 1, COUNTER_AT = 5, UPLINK_COUNTER_SIZE = 4, DOWNLINK_COUNTER_SIZE = 8 };

/* Stops at the greatest counter, and then gives false. */
static bool advance(uint8_t counter[UPLINK_COUNTER_SIZE], uint16_t steps)
{
    uint8_t *byte = counter + UPLINK_COUNTER_SIZE;
    for (uint8_t left = UPLINK_COUNTER_SIZE; left > 0; left--) {
        const uint8_t low = (uint8_t)steps;
        steps >>= 8;
        byte--;
        *byte = (uint8_t)(*byte + low);
        if (*byte < low) {
            steps++;
        }
    }
    if (steps == 0) {
        return true;
    }
    byte[0] = byte[1] = byte[2] = byte[3] = 0xFF;
    return false;
}

OUT_OF_LINE bool is_past(const tinseal_link *link, const uint8_t bound[UPLINK_COUNTER_SIZE])
{
    return memcmp(bound, COUNTER_OF(link), UPLINK_COUNTER_SIZE) < 0;
}

/* Moves the counter on to one that storage covers and no frame has had. */
OUT_OF_LINE int8_t take_counter(tinseal_link *link)
{
    if (link->failure != TINSEAL_OK) {
        return link->failure;
    }
    if (!advance(COUNTER_OF(link), 1)) {
        return TINSEAL_ERR_SPENT;
    }
    if (is_past(link, link->record.limit)) {
        return TINSEAL_ERR_KEY_LIMIT;
    }
    if (is_past(link, link->record.reserved)) {
        advance(link->record.reserved, link->config->range);
        tsl_link_save(link);
    }
    return link->failure;
}

int tinseal_link_seal(tinseal_link *link, uint8_t *frame, const uint8_t *ad, size_t ad_size,
                      const uint8_t *payload, size_t size)
{
    enum { HEADER_SIZE = TINSEAL_LINK_UPLINK_HEADER_SIZE };
    if (size > TINSEAL_LINK_MAX_PAYLOAD_SIZE || ad_size > TINSEAL_LINK_MAX_AD_SIZE) {
        return TINSEAL_ERR_TOO_LONG;
    }
    if (!link || !link->config || !frame || (!ad && ad_size > 0)) {
        return TINSEAL_ERR_ARGUMENT;
    }
    int8_t result = take_counter(link);
    if (result != TINSEAL_OK) {
        return result;
    }

    uint8_t *covered = (uint8_t *)&link->stored;
    covered[0] = UPLINK;
    memcpy(covered + ID_AT, link->nonce, HEADER_SIZE - ID_AT);
    uint8_t *byte = covered + HEADER_SIZE;
    for (uint8_t left = (uint8_t)ad_size; left > 0; left--) {
        *byte++ = *ad++;
    }
    link->call = tinseal_encrypt;
    link->secret = link->record.uplink_key;
    result = (int8_t)link->config->scheme->run(link, frame + HEADER_SIZE, link->nonce, covered,
                                               HEADER_SIZE + ad_size, payload, size);
    if (result == TINSEAL_OK) {
        memcpy(frame, covered, HEADER_SIZE);
    }
    return result;
}

/*
 * Downlink counters come from a clock and so lie far apart, where a bitmap would span no two of
 * them. The window is instead the greatest counters accepted, in falling order. A start leaves it
 * zeroed, and the first downlink fills it with the stored counter, which shuts out all before it.
 */
static int accept_once(tinseal_link *link, const uint8_t counter[DOWNLINK_COUNTER_SIZE])
{
    if (memcmp(link->window[0], link->record.downlink, DOWNLINK_COUNTER_SIZE) != 0) {
        for (size_t i = 0; i < TINSEAL_LINK_DOWNLINK_WINDOW; i++) {
            memcpy(link->window[i], link->record.downlink, DOWNLINK_COUNTER_SIZE);
        }
    }

    size_t place = 0;
    int order;
    while ((order = memcmp(counter, link->window[place], DOWNLINK_COUNTER_SIZE)) < 0) {
        if (++place == TINSEAL_LINK_DOWNLINK_WINDOW) {
            return TINSEAL_ERR_TOO_OLD;
        }
    }
    if (order == 0) {
        return TINSEAL_ERR_DUPLICATE;
    }
    for (size_t i = TINSEAL_LINK_DOWNLINK_WINDOW - 1; i > place; i--) {
        memcpy(link->window[i], link->window[i - 1], DOWNLINK_COUNTER_SIZE);
    }
    memcpy(link->window[place], counter, DOWNLINK_COUNTER_SIZE);
    if (place > 0) {
        return TINSEAL_OK; /* storage already covers it */
    }
    memcpy(link->record.downlink, counter, DOWNLINK_COUNTER_SIZE);
    tsl_link_save(link);
    return link->failure;
}

int tinseal_link_open(tinseal_link *link, uint8_t *payload, size_t capacity, const uint8_t *ad,
                      size_t ad_size, const uint8_t *frame, size_t frame_size)
{
    enum { HEADER_SIZE = TINSEAL_LINK_DOWNLINK_HEADER_SIZE };
    if (ad_size > TINSEAL_LINK_MAX_AD_SIZE) {
        return TINSEAL_ERR_TOO_LONG;
    }
    if (!link || !link->config || is_missing(frame, frame_size) || is_missing(ad, ad_size)) {
        return TINSEAL_ERR_ARGUMENT;
    }
    if (link->failure != TINSEAL_OK) {
        return link->failure;
    }
    const size_t size = frame_size - TINSEAL_LINK_DOWNLINK_OVERHEAD;
    if (frame_size < TINSEAL_LINK_DOWNLINK_OVERHEAD || size > TINSEAL_LINK_MAX_PAYLOAD_SIZE ||
        frame[0] != DOWNLINK ||
        memcmp(frame + ID_AT, link->record.id, sizeof link->record.id) != 0) {
        return TINSEAL_ERR_FORGED;
    }
    if (size > capacity) {
        return TINSEAL_ERR_TOO_LONG;
    }

    uint8_t *covered = (uint8_t *)&link->stored;
    uint8_t nonce[TINSEAL_MAX_NONCE_SIZE] = {0};
    memcpy(covered, frame, HEADER_SIZE);
    memcpy(nonce, covered + ID_AT, HEADER_SIZE - ID_AT);
    if (ad) {
        memcpy(covered + HEADER_SIZE, ad, ad_size);
    }
    link->call = tinseal_decrypt;
    link->secret = link->record.downlink_key;
    int result = link->config->scheme->run(link, payload, nonce, covered, HEADER_SIZE + ad_size,
                                           frame + HEADER_SIZE, size + LINK_TAG_SIZE);
    if (result == TINSEAL_OK) {
        result = accept_once(link, covered + COUNTER_AT);
        if (result != TINSEAL_OK) {
            tinseal_wipe(payload, size);
        }
    }
    return result;
}
