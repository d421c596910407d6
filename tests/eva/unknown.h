/* Inputs of which Eva knows nothing, so that one analysis stands for all of their values. */
#ifndef UNKNOWN_H
#define UNKNOWN_H

#include <__fc_builtin.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tinseal.h>

/* Sizes are 0, STEP, ... MAX_SIZE. */
#define EACH_SIZE(size) for (size_t size = 0; size <= MAX_SIZE; size += STEP)

/* The planted fault: every buffer is this much too short. */
#ifndef SHORTFALL
#define SHORTFALL 0
#endif

static inline int unknown_below(int bound)
{
    return Frama_C_interval(0, bound - 1);
}

static inline void forget(void *bytes, size_t size)
{
    Frama_C_make_unknown(bytes, size - SHORTFALL);
}

/* An object of exactly that size, which may not be read before it is written. Null for none. */
static inline uint8_t *room(size_t size)
{
    return size > 0 ? malloc(size - SHORTFALL) : NULL;
}

static inline uint8_t *unknown_bytes(size_t size)
{
    uint8_t *bytes = room(size);
    if (bytes) {
        forget(bytes, size);
    }
    return bytes;
}

static inline void must_be_written(const uint8_t *bytes, size_t size)
{
    /*@ assert size == 0 || \initialized(bytes + (0 .. size - 1)); */
}

/* A call that can only fail has shown little. It keeps the analysis from reaching its end. */
static inline void can_succeed(int result)
{
    if (result != TINSEAL_OK) {
        abort();
    }
}

#endif
