/*
 * The invariants of a tinseal_stream.
 *
 * - `key` is null once the stream has ended.
 * - `stages` has the direction, and AD_BEGINS and AD_ENDS for as long as they are still to come.
 * - `ad_size` counts associated data. The text runs from byte `begin` of the message to byte `end`.
 * - Engines have seen every whole block. The rest waits in `held`: associated data while AD_ENDS is
 *   to come, then text. Output for held text has been given, from `keystream`, except in CS.
 */
#ifndef TSL_STREAM_H
#define TSL_STREAM_H

#include "checks.h"

INLINE int end_stream(tinseal_stream *stream, int result)
{
    wipe(stream, sizeof *stream);
    return result;
}

INLINE int check_stream(const tinseal_stream *stream)
{
    if (!stream) {
        return TINSEAL_ERR_ARGUMENT;
    }
    if (!stream->key) {
        return TINSEAL_ERR_ORDER;
    }
    return is_set_up(stream->key) ? TINSEAL_OK : TINSEAL_ERR_ARGUMENT;
}

/* Ends the stream if `result` is a failure. */
INLINE int stream_result(tinseal_stream *stream, int result)
{
    if (result == TINSEAL_OK || !stream) {
        return result;
    }
    return end_stream(stream, stream->stages & DECRYPT ? hide_cause(result) : result);
}

/* How many more bytes a string of `size` bytes may have. */
INLINE uint64_t room_after(const tinseal_key *key, uint64_t size)
{
    return (UINT64_C(1) << key->size_bits) - size;
}

#endif
