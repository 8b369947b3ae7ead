/* Expectations of P(w|J) = own[J] [w in J] + shared[J] base[w] over the exemplars. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "beam.h"

/* A hypothesis' value for the first exemplar. The next is a stride further on. */
static double *column(const WordModel *model, Posteriors posteriors, size_t hypothesis) {
    return posteriors.values + hypothesis / GROUP * GROUP * model->exemplars + hypothesis % GROUP;
}

void predict(const Kernels *kernels, const WordModel *model, Posteriors posteriors, size_t first,
             Predictions *out) {
    const double *values = column(model, posteriors, first);
    memset(out->own, 0, model->words * posteriors.stride * sizeof(double));
    if (posteriors.stride == GROUP) {
        const GroupSums job = {
            .rows = values, .own = model->own, .shared = model->shared,
            .entry_word = model->entry_word, .entry_exemplar = model->entry_exemplar,
            .exemplars = model->exemplars, .entries = model->entries,
            .own_sums = out->own, .shared_sums = out->shared,
        };
        kernels->group_sums(job);
        return;
    }
    double shared = 0;
    for (size_t k = 0; k < model->exemplars; k++) shared += values[k] * model->shared[k];
    out->shared[0] = shared;
    for (size_t e = 0; e < model->entries; e++) {
        const int32_t k = model->entry_exemplar[e];
        out->own[model->entry_word[e]] += values[k] * model->own[k];
    }
}

static ALWAYS_INLINE void condition_group(const WordModel *model, Posteriors before,
                                          const Node *nodes, size_t count, size_t stride,
                                          double *restrict after) {
    const double *parents[GROUP];
    double factors[GROUP];
    /* Spare places repeat the last node, so that the inner loop has a fixed length. */
    for (size_t i = 0; i < stride; i++) {
        const Node *node = &nodes[smaller(i, count - 1)];
        parents[i] = column(model, before, node->parent < 0 ? 0 : (size_t)node->parent);
        factors[i] = fmin(model->base[node->word] / node->given, DBL_MAX);
    }
    for (size_t k = 0; k < model->exemplars; k++)
        for (size_t i = 0; i < stride; i++)
            after[k * stride + i] = parents[i][k * before.stride] * model->shared[k] * factors[i];
    for (size_t i = 0; i < count; i++) {
        const double scale = 1 / nodes[i].given;
        for (int32_t e = model->first_entry[nodes[i].word]; e >= 0; e = model->next_entry[e]) {
            const size_t k = (size_t)model->entry_exemplar[e];
            after[k * stride + i] += parents[i][k * before.stride] * model->own[k] * scale;
        }
    }
}

void condition(const WordModel *model, Posteriors before, const Node *nodes, size_t count,
               Posteriors *after) {
    after->stride = count == 1 ? 1 : GROUP;
    if (count == 1) {
        condition_group(model, before, nodes, 1, 1, after->values);
        return;
    }
    for (size_t first = 0; first < count; first += GROUP)
        condition_group(model, before, nodes + first, smaller(GROUP, count - first), GROUP,
                        column(model, *after, first));
}
