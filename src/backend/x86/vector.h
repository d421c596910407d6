/* The x86 instructions behind ../simd/vector.h, for a VECTOR_SIZE of 16, 32 or 64. */
#include "../simd/vector.h"

#if VECTOR_SIZE == 16
typedef __m128i native;
#define NATIVE(name) _mm_##name
#define AES(name) _mm_##name##_si128
#elif VECTOR_SIZE == 32
typedef __m256i native;
#define NATIVE(name) _mm256_##name
#define AES(name) _mm256_##name##_epi128
#else
typedef __m512i native;
#define NATIVE(name) _mm512_##name
#define AES(name) _mm512_##name##_epi128
#endif

#define VEC_SETTLE(v) HIDE(vec, v, "v")

ALWAYS_INLINE vec vec_shuffle(vec v, vec indices)
{
    return (vec)NATIVE(shuffle_epi8)((native)v, (native)indices);
}

ALWAYS_INLINE vec vec_first_halves(vec a, vec b)
{
    return (vec)NATIVE(unpacklo_epi64)((native)a, (native)b);
}

ALWAYS_INLINE vec vec_times_87(vec v)
{
    return (vec)AES(clmulepi64)((native)v, (native)vec_byte(0, 0x87), 0);
}

ALWAYS_INLINE vec vec_repeat(lane x)
{
#if VECTOR_SIZE == 16
    return x;
#elif VECTOR_SIZE == 32
    return (vec)_mm256_broadcastsi128_si256((__m128i)x);
#else
    return (vec)_mm512_broadcast_i32x4((__m128i)x);
#endif
}

ALWAYS_INLINE vec vec_join(const lane *x)
{
#if VECTOR_SIZE == 16
    return x[0];
#elif VECTOR_SIZE == 32
    return (vec)_mm256_set_m128i((__m128i)x[1], (__m128i)x[0]);
#else
    native v = _mm512_castsi256_si512(_mm256_set_m128i((__m128i)x[1], (__m128i)x[0]));
    return (vec)_mm512_inserti64x4(v, _mm256_set_m128i((__m128i)x[3], (__m128i)x[2]), 1);
#endif
}

ALWAYS_INLINE void vec_split(lane *x, vec v)
{
#if VECTOR_SIZE == 16
    x[0] = v;
#elif VECTOR_SIZE == 32
    x[0] = (lane)_mm256_castsi256_si128((native)v);
    x[1] = (lane)_mm256_extracti128_si256((native)v, 1);
#else
    x[0] = (lane)_mm512_castsi512_si128((native)v);
    x[1] = (lane)_mm512_extracti32x4_epi32((native)v, 1);
    x[2] = (lane)_mm512_extracti32x4_epi32((native)v, 2);
    x[3] = (lane)_mm512_extracti32x4_epi32((native)v, 3);
#endif
}

ALWAYS_INLINE void vec_transpose_words(vec *v)
{
    const native a = NATIVE(unpacklo_epi32)((native)v[0], (native)v[1]);
    const native b = NATIVE(unpackhi_epi32)((native)v[0], (native)v[1]);
    const native c = NATIVE(unpacklo_epi32)((native)v[2], (native)v[3]);
    const native d = NATIVE(unpackhi_epi32)((native)v[2], (native)v[3]);
    v[0] = (vec)NATIVE(unpacklo_epi64)(a, c);
    v[1] = (vec)NATIVE(unpackhi_epi64)(a, c);
    v[2] = (vec)NATIVE(unpacklo_epi64)(b, d);
    v[3] = (vec)NATIVE(unpackhi_epi64)(b, d);
}

ALWAYS_INLINE void vec_transpose(vec *v)
{
#if VECTOR_SIZE == 16
    (void)v;
#elif VECTOR_SIZE == 32
    const native first = _mm256_permute2x128_si256((native)v[0], (native)v[1], 0x20);
    v[1] = (vec)_mm256_permute2x128_si256((native)v[0], (native)v[1], 0x31);
    v[0] = (vec)first;
#else
    const native a = _mm512_shuffle_i64x2((native)v[0], (native)v[1], 0x44);
    const native b = _mm512_shuffle_i64x2((native)v[0], (native)v[1], 0xEE);
    const native c = _mm512_shuffle_i64x2((native)v[2], (native)v[3], 0x44);
    const native d = _mm512_shuffle_i64x2((native)v[2], (native)v[3], 0xEE);
    v[0] = (vec)_mm512_shuffle_i64x2(a, c, 0x88);
    v[1] = (vec)_mm512_shuffle_i64x2(a, c, 0xDD);
    v[2] = (vec)_mm512_shuffle_i64x2(b, d, 0x88);
    v[3] = (vec)_mm512_shuffle_i64x2(b, d, 0xDD);
#endif
}

#if VECTOR_SIZE == 64 || defined(MASKED_BYTES)
ALWAYS_INLINE lane lane_read(const uint8_t *p, size_t size)
{
    if (__builtin_constant_p(size)) {
        return lane_read_in_words(p, size);
    }
    return (lane)_mm_maskz_loadu_epi8((__mmask16)_bzhi_u32(UINT32_MAX, (unsigned)size), p);
}

ALWAYS_INLINE void lane_write(uint8_t *p, lane x, size_t size)
{
    if (__builtin_constant_p(size)) {
        lane_write_in_words(p, x, size);
    } else {
        _mm_mask_storeu_epi8(p, (__mmask16)_bzhi_u32(UINT32_MAX, (unsigned)size), (__m128i)x);
    }
}
#else
#define lane_read lane_read_in_words
#define lane_write lane_write_in_words
#endif

ALWAYS_INLINE vec aes_enter(vec v, vec key)
{
    return v ^ key;
}

ALWAYS_INLINE vec aes_peek(vec v, vec key)
{
    (void)key;
    return v;
}

ALWAYS_INLINE vec aes_round(vec v, vec key_before, vec key)
{
    (void)key_before;
    return (vec)AES(aesenc)((native)v, (native)key);
}

ALWAYS_INLINE vec aes_last_round(vec v, vec key_before, vec key)
{
    (void)key_before;
    return (vec)AES(aesenclast)((native)v, (native)key);
}

ALWAYS_INLINE vec aes_inverse_round(vec v, vec key_before, vec key)
{
    (void)key_before;
    return (vec)AES(aesdec)((native)v, (native)key);
}

ALWAYS_INLINE vec aes_last_inverse_round(vec v, vec key_before, vec key)
{
    (void)key_before;
    return (vec)AES(aesdeclast)((native)v, (native)key);
}

ALWAYS_INLINE lane aes_unmix_columns(lane x)
{
    return (lane)_mm_aesimc_si128((__m128i)x);
}
