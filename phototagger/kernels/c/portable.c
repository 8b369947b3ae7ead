/* Plain C for any CPU, in loops that a compiler can vectorise. */
#include <math.h>
#include <string.h>

#include "kernels.h"

#define TARGET
#define INLINE static ALWAYS_INLINE

/* GCC vectorises a loop over the lanes only if it has not unrolled it first. */
#if defined(__GNUC__) && !defined(__clang__)
#define ACROSS_LANES _Pragma("GCC unroll 4")
#endif

typedef float vec;
enum { WIDTH = 1, ROWS = 1, TABLE_BITS = 8 };

INLINE uint32_t to_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE float from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINE vec v_set(float x) { return x; }
INLINE vec v_load(const float *from) { return *from; }
INLINE void v_store(float *to, vec x) { *to = x; }
INLINE vec v_add(vec a, vec b) { return a + b; }
INLINE vec v_sub(vec a, vec b) { return a - b; }
INLINE vec v_mul(vec a, vec b) { return a * b; }
INLINE vec v_fma(vec a, vec b, vec c) { return a * b + c; }
INLINE vec v_min(vec a, vec b) { return a < b ? a : b; }
INLINE vec v_max(vec a, vec b) { return a > b ? a : b; }
INLINE vec v_abs(vec x) { return fabsf(x); }

/* x * 2^n, where n is in the low bits of `whole`. */
INLINE vec v_scale(vec x, vec whole) { return from_bits(to_bits(x) + (to_bits(whole) << 23)); }

/* |x| without its exponent, in [1, 2). */
INLINE vec v_mantissa(vec x) { return from_bits((to_bits(x) & FRACTION_BITS) | ONE_BITS); }

/* The entry that TABLE_BITS bits of x select, from bit `shift` up. */
INLINE vec v_lookup(const float *table, vec x, int shift) {
    return table[(to_bits(x) >> shift) % (1 << TABLE_BITS)];
}

/* sum + |x|^0.75 */
INLINE vec v_add_three_quarters(vec sum, vec x) {
    float root = sqrtf(fabsf(x));
    return sum + root * sqrtf(root);
}

#include "likelihood.h"

static void dots(const int16_t *queries, size_t query_count, const int8_t *rows, size_t row_count,
                 size_t dims, int32_t *out) {
    for (size_t q = 0; q < query_count; q++)
        for (size_t r = 0; r < row_count; r++) {
            uint32_t sum = 0;
            for (size_t d = 0; d < dims; d++)
                sum += (uint32_t)(queries[q * dims + d] * rows[r * dims + d]);
            out[q * row_count + r] = (int32_t)sum;
        }
}

INLINE void add_scaled(double *restrict to, const double *restrict from, double factor) {
    for (int i = 0; i < GROUP; i++) to[i] += from[i] * factor;
}

#include "group_sums.h"

const Kernels portable_kernels = {"portable", log_likelihoods, dots, group_sums};
