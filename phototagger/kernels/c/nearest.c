/* The k best rows for each query. The output arrays serve as heaps, with the worst on top. */
#include <math.h>

#include "kernels.h"

/* These rows stay in the first-level cache while every query passes over them. */
enum { ROWS_AT_ONCE = 24 };

static bool worse(float score, int32_t index, float other_score, int32_t other_index) {
    return score < other_score || (score == other_score && index > other_index);
}

static void replace_worst(float *scores, int32_t *indices, size_t size, float score,
                          int32_t index) {
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        if (child + 1 < size)
            child += worse(scores[child + 1], indices[child + 1], scores[child], indices[child]);
        if (!worse(scores[child], indices[child], score, index)) break;
        scores[at] = scores[child];
        indices[at] = indices[child];
    }
    scores[at] = score;
    indices[at] = index;
}

static void sort_best_first(float *scores, int32_t *indices, size_t size) {
    while (--size) {
        float score = scores[size];
        int32_t index = indices[size];
        scores[size] = scores[0];
        indices[size] = indices[0];
        replace_worst(scores, indices, size, score, index);
    }
}

static void offer(const Nearest *job, size_t query, size_t first, size_t count,
                  const int32_t *dots) {
    float *scores = job->scores + query * job->k;
    int32_t *indices = job->indices + query * job->k;
    for (size_t r = 0; r < count; r++) {
        float score = (float)dots[r] * job->scales[first + r];
        if (score > scores[0]) replace_worst(scores, indices, job->k, score, (int32_t)(first + r));
    }
}

void find_nearest(const Kernels *kernels, const Nearest *job) {
    if (!job->k) return;
    for (size_t i = 0; i < job->query_count * job->k; i++) {
        job->scores[i] = -HUGE_VALF;
        job->indices[i] = 0;
    }
    for (size_t first = 0; first < job->row_count; first += ROWS_AT_ONCE) {
        size_t rows = smaller(ROWS_AT_ONCE, job->row_count - first);
        for (size_t query = 0; query < job->query_count; query += DOT_QUERIES) {
            size_t queries = smaller(DOT_QUERIES, job->query_count - query);
            int32_t dots[DOT_QUERIES * ROWS_AT_ONCE];
            kernels->dots(job->queries + query * job->dims, queries, job->rows + first * job->dims,
                          rows, job->dims, dots);
            for (size_t q = 0; q < queries; q++)
                offer(job, query + q, first, rows, dots + q * rows);
        }
    }
    for (size_t query = 0; query < job->query_count; query++)
        sort_best_first(job->scores + query * job->k, job->indices + query * job->k, job->k);
}
