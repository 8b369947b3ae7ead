/* Eq. 4, written once over a vector type. Each instruction set's file includes this after it
 * defines TARGET, INLINE, `vec`, WIDTH (floats in a vec), ROWS (query regions whose sums fit in
 * registers), TABLE_BITS (of a v_lookup index) and the v_ operations. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "powers.h"

enum { VECS = LANES / WIDTH, POWER_ROWS = (ROWS + 1) / 2 };

#ifndef ACROSS_LANES
#define ACROSS_LANES
#endif

typedef enum { SQUARE, ABSOLUTE, THREE_QUARTERS, BELOW_TWO, ABOVE_TWO } Power;

INLINE vec add_power(vec sum, vec x, Power power, const Exponent *exponent) {
    switch (power) {
    case SQUARE: return v_fma(x, x, sum);
    case ABSOLUTE: return v_add(sum, v_abs(x));
    case THREE_QUARTERS: return v_add_three_quarters(sum, x);
    case BELOW_TWO: return v_add_power(sum, x, exponent, 0);
    default: return v_add_power(sum, x, exponent, exponent->squarings);
    }
}

/* |f_i - f_j|_p^p from `rows` query regions to one region of LANES exemplars. */
INLINE void distance_tile(const float *query, int rows, const float *region, size_t dims,
                          Power power, const Exponent *exponent, float *out, size_t out_stride) {
    vec sums[ROWS][VECS];
    for (int i = 0; i < rows; i++)
        for (int v = 0; v < VECS; v++) sums[i][v] = v_set(0);
    for (size_t d = 0; d < dims; d++) {
        PREFETCH((uintptr_t)region + (dims + d) * LANES * sizeof(float));
        for (int i = 0; i < rows; i++) {
            vec value = v_set(query[i * dims + d]);
            ACROSS_LANES
            for (int v = 0; v < VECS; v++) {
                vec x = v_sub(value, v_load(region + d * LANES + v * WIDTH));
                sums[i][v] = add_power(sums[i][v], x, power, exponent);
            }
        }
    }
    for (int i = 0; i < rows; i++)
        for (int v = 0; v < VECS; v++) v_store(out + i * out_stride + v * WIDTH, sums[i][v]);
}

/* Fills out (query_regions, regions, LANES), `rows` query regions at a time. */
INLINE void distance_tiles(const Likelihood *job, const float *block, int rows, Power power,
                           const Exponent *exponent, float *out) {
    const size_t dims = job->dims, stride = job->regions * LANES;
    for (size_t j = 0; j < job->regions; j++, block += dims * LANES, out += LANES) {
        size_t i = 0;
        for (; i + rows <= job->query_regions; i += rows)
            distance_tile(job->query + i * dims, rows, block, dims, power, exponent,
                          out + i * stride, stride);
        for (; i < job->query_regions; i++)
            distance_tile(job->query + i * dims, 1, block, dims, power, exponent,
                          out + i * stride, stride);
    }
}

/* Each branch compiles to a loop of its own. The costlier powers need the registers. */
TARGET static void block_distances(const Likelihood *job, const float *block,
                                   const Exponent *exponent, float *out) {
    if (job->p == 2) distance_tiles(job, block, ROWS, SQUARE, exponent, out);
    else if (job->p == 1) distance_tiles(job, block, ROWS, ABSOLUTE, exponent, out);
    else if (job->p == 0.75) distance_tiles(job, block, ROWS, THREE_QUARTERS, exponent, out);
    else if (job->p < 2) distance_tiles(job, block, POWER_ROWS, BELOW_TWO, exponent, out);
    else distance_tiles(job, block, POWER_ROWS, ABOVE_TWO, exponent, out);
}

/* Takes each query region's least distance out of its row, and sums those into `total`. Every
 * row then holds a zero, so its kernel sum is at least 1 whatever beta is. */
TARGET static void remove_nearest(const Likelihood *job, float *row, double total[LANES]) {
    for (int lane = 0; lane < LANES; lane++) total[lane] = 0;
    for (size_t i = 0; i < job->query_regions; i++) {
        vec least[VECS];
        float lanes[LANES];
        for (int v = 0; v < VECS; v++) least[v] = v_set(FLT_MAX);
        for (size_t j = 0; j < job->regions; j++)
            for (int v = 0; v < VECS; v++)
                least[v] = v_min(least[v], v_load(row + j * LANES + v * WIDTH));
        for (size_t j = 0; j < job->regions; j++, row += LANES)
            for (int v = 0; v < VECS; v++)
                v_store(row + v * WIDTH, v_sub(v_load(row + v * WIDTH), least[v]));
        for (int v = 0; v < VECS; v++) v_store(lanes + v * WIDTH, least[v]);
        for (int lane = 0; lane < LANES; lane++) total[lane] += lanes[lane];
    }
}

/* sum_i log(mean_j exp(-row[i][j] / beta)) */
TARGET static void log_means(const Likelihood *job, const float *row, double beta,
                             double total[LANES]) {
    /* A mean is at least 1 / regions, so this many multiply in a double for a single log. */
    enum { FACTORS = 32 };
    const vec rate = v_set((float)-fmin(1.4426950408889634 / beta, FLT_MAX));
    const double share = 1 / (double)job->regions;
    for (size_t start = 0; start < job->query_regions; start += FACTORS) {
        double product[LANES];
        for (int lane = 0; lane < LANES; lane++) product[lane] = 1;
        for (size_t i = start; i < smaller(start + FACTORS, job->query_regions); i++) {
            vec sums[VECS];
            float lanes[LANES];
            for (int v = 0; v < VECS; v++) sums[v] = v_set(0);
            for (size_t j = 0; j < job->regions; j++, row += LANES)
                ACROSS_LANES
                for (int v = 0; v < VECS; v++) {
                    vec y = v_max(v_mul(v_load(row + v * WIDTH), rate), v_set(-100.0f));
                    sums[v] = v_add(sums[v], v_exp2(y));
                }
            for (int v = 0; v < VECS; v++) v_store(lanes + v * WIDTH, sums[v]);
            for (int lane = 0; lane < LANES; lane++) product[lane] *= lanes[lane] * share;
        }
        for (int lane = 0; lane < LANES; lane++) total[lane] += log(product[lane]);
    }
}

static bool log_likelihoods(const Likelihood *job) {
    const Exponent exponent = make_exponent(job->p);
    const size_t row_bytes = job->regions * LANES * sizeof(float);
    /* The extra row leaves room to start on a cache line. */
    void *memory = calloc(job->query_regions + 1, row_bytes);
    if (!memory) return false;
    float *distances = on_cache_line(memory);

    for (size_t first = 0; first < job->exemplars; first += LANES) {
        double nearest[LANES];
        block_distances(job, job->bank + first * job->regions * job->dims, &exponent, distances);
        remove_nearest(job, distances, nearest);
        for (size_t b = 0; b < job->beta_count; b++) {
            double rest[LANES] = {0};
            double *out = job->out + b * job->exemplars + first;
            if (job->regions > 1) log_means(job, distances, job->betas[b], rest);
            for (size_t lane = 0; lane < smaller(LANES, job->exemplars - first); lane++)
                out[lane] = rest[lane] - nearest[lane] / job->betas[b];
        }
    }
    free(memory);
    return true;
}
