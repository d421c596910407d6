/*
 * What the parts of the link layer share. docs/link/formats.md defines the record and the frames.
 *
 * Numbers stay in their big-endian form, where memcmp orders them: an 8-bit CPU needs far less code
 * for that than for 32-bit and 64-bit arithmetic. It also pays dearly for a stack frame, so the
 * one buffer, link->stored, holds first a slot that was read and then a frame's associated data.
 */
#ifndef TSL_LINK_H
#define TSL_LINK_H

#include "../api/checks.h"

/* avr-gcc would copy these into their callers, and grow. */
#ifdef __AVR__
#define OUT_OF_LINE static __attribute__((noinline, noclone))
#else
#define OUT_OF_LINE static
#endif

typedef struct tinseal_link_record link_record;
STATIC_ASSERT(sizeof(link_record) == TINSEAL_LINK_RECORD_SIZE, a_record_has_no_padding);

STATIC_ASSERT(TINSEAL_LINK_DOWNLINK_HEADER_SIZE + TINSEAL_LINK_MAX_AD_SIZE <= sizeof(link_record),
              associated_data_fits_the_buffer);

enum { LINK_VERSION = 1, LINK_TAG_SIZE = 8, CHECKSUM_SIZE = 4 };

/* link_record.scheme */
enum { LINK_CLOC = 1, LINK_CCM, LINK_ASCON };

/* link->nonce is that of the last uplink: the id, the counter and zeros. */
#define COUNTER_OF(link) ((link)->nonce + sizeof(link)->record.id)

struct tinseal_link_scheme {
    uint8_t number;
    /* link->call, under the key of link->secret. */
    int (*run)(const tinseal_link *link, uint8_t *out, const uint8_t *nonce, const uint8_t *ad,
               size_t ad_size, const uint8_t *in, size_t size);
};

/*
 * Puts the CRC-32 of `size` bytes right after them, in constant time. The result is zero if it was
 * there already.
 */
uint8_t tsl_link_stamp(void *bytes, uint8_t size);

/* Writes link->record to both slots. If that fails it sets link->failure. */
void tsl_link_save(tinseal_link *link);

#endif
