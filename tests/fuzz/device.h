/* A device on the test bench, of the fuzzer's choosing. */
#ifndef DEVICE_H
#define DEVICE_H

#include "../c/link_bench.h"
#include "input.h"

enum { VERSION_AT = 4, SCHEME_AT = 5, ID_AT = 8, DOWNLINK_AT = 52 };

static inline uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static inline uint64_t take_number(size_t size)
{
    uint8_t bytes[8];
    take_bytes(bytes, size);
    return number_at(bytes, size);
}

/* Any medium, range and scheme. b->image is yet to be programmed. */
static inline void take_device(bench *b)
{
    static const char *const names[] = {"cloc-aes128-n12t8", "ccm-aes128", "ascon-aead128"};
    static const tinseal_link_scheme *const schemes[] = {
        &tinseal_link_cloc_aes128_n12t8, &tinseal_link_ccm_aes128, &tinseal_link_ascon_aead128};
    const medium kind = (medium)take_below(MEDIA);
    const size_t scheme = take_below(3);
    set_up_bench(b, kind, (uint16_t)(1 + take_size(UINT16_MAX - 1)));
    b->scheme = names[scheme];
    b->config.scheme = schemes[scheme];
    b->image[SCHEME_AT] = (uint8_t)(1 + scheme);
    for (size_t i = UPLINK_KEY_AT; i < RESERVED_AT; i++) {
        b->image[i] = (uint8_t)(7 * i); /* not at random, so that an input can be run again */
    }
}

#endif
