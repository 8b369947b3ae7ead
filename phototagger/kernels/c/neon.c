/* NEON on 64-bit ARM. portable.c explains each v_. */
#include "kernels.h"

#ifdef ON_ARM
#include <arm_neon.h>

#define TARGET
#define INLINE static ALWAYS_INLINE

typedef float32x4_t vec;
enum { WIDTH = 4, ROWS = 4, TABLE_BITS = 4 };

INLINE uint32x4_t to_bits(vec x) { return vreinterpretq_u32_f32(x); }
INLINE vec from_bits(uint32x4_t bits) { return vreinterpretq_f32_u32(bits); }

INLINE vec v_set(float x) { return vdupq_n_f32(x); }
INLINE vec v_load(const float *from) { return vld1q_f32(from); }
INLINE void v_store(float *to, vec x) { vst1q_f32(to, x); }
INLINE vec v_add(vec a, vec b) { return vaddq_f32(a, b); }
INLINE vec v_sub(vec a, vec b) { return vsubq_f32(a, b); }
INLINE vec v_mul(vec a, vec b) { return vmulq_f32(a, b); }
INLINE vec v_fma(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }
INLINE vec v_min(vec a, vec b) { return vminq_f32(a, b); }
INLINE vec v_max(vec a, vec b) { return vmaxq_f32(a, b); }
INLINE vec v_abs(vec x) { return vabsq_f32(x); }

INLINE vec v_scale(vec x, vec whole) {
    return from_bits(vaddq_u32(to_bits(x), vshlq_n_u32(to_bits(whole), 23)));
}

INLINE vec v_mantissa(vec x) { return vbslq_f32(vdupq_n_u32(FRACTION_BITS), x, v_set(1)); }

/* NEON looks up bytes, so each index becomes the offsets of its entry's four. */
INLINE vec v_lookup(const float *table, vec x, int shift) {
    uint32x4_t index = vandq_u32(vshlq_u32(to_bits(x), vdupq_n_s32(-shift)), vdupq_n_u32(15));
    uint32x4_t offsets = vmlaq_n_u32(vdupq_n_u32(0x03020100), index, 0x04040404);
    uint8x16x4_t bytes;
    for (int i = 0; i < 4; i++) bytes.val[i] = vreinterpretq_u8_f32(v_load(table + i * WIDTH));
    return vreinterpretq_f32_u8(vqtbl4q_u8(bytes, vreinterpretq_u8_u32(offsets)));
}

/* True square roots: NEON's estimate has only 8 bits. */
INLINE vec v_add_three_quarters(vec sum, vec x) {
    vec root = vsqrtq_f32(v_abs(x));
    return v_fma(root, vsqrtq_f32(root), sum);
}

#include "likelihood.h"

typedef int32x4_t codes;
enum { CODES = 8, DOT_ROWS = 4 };

INLINE codes c_zero(void) { return vdupq_n_s32(0); }
INLINE codes c_query(const int16_t *from) { return vreinterpretq_s32_s16(vld1q_s16(from)); }
INLINE codes c_row(const int8_t *from) { return vreinterpretq_s32_s16(vmovl_s8(vld1_s8(from))); }
INLINE int32_t c_total(codes x) { return vaddvq_s32(x); }

INLINE codes c_dot(codes sums, codes a, codes b) {
    int16x8_t x = vreinterpretq_s16_s32(a), y = vreinterpretq_s16_s32(b);
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(x), vget_low_s16(y)), x, y);
}

#include "dots.h"

INLINE void add_scaled(double *to, const double *from, double factor) {
    for (int i = 0; i < GROUP; i += 2)
        vst1q_f64(to + i, vfmaq_f64(vld1q_f64(to + i), vld1q_f64(from + i), vdupq_n_f64(factor)));
}

#include "group_sums.h"

const Kernels neon_kernels = {"neon", log_likelihoods, dots, group_sums};
#endif
