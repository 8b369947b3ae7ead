/* P(w|J) = own[J] [w in J] + shared[J] base[w], and its expectation over the exemplars. */
#include <float.h>

#include "beam.h"

enum { NO_ENTRY = -1, NOT_USABLE = -2 };

static const char BAD_OFFSETS[] = "An exemplar is not a row of the tags";

/* Weights need not sum to 1, but a product of three must not overflow. False for NaN. */
static bool in_range(double value) { return value >= 0 && value <= 1e50; }

static const char *read_words(const Search *search, WordModel *model) {
    model->words = search->words;
    model->base = allocate(1, search->words, sizeof(double));
    model->first_entry = allocate(1, search->words, sizeof(int32_t));
    if (!model->base || !model->first_entry) return OUT_OF_MEMORY;
    double greatest = 0, least = DBL_MAX;
    for (size_t w = 0; w < search->words; w++) {
        double base = search->base[w], background = search->background[w];
        if (!in_range(base)) return "The base values must be finite and not negative";
        if (!in_range(background)) return "The background values must be finite and not negative";
        bool usable = background > 0 && (!search->allowed || search->allowed[w]);
        model->base[w] = usable ? base : 0;
        model->first_entry[w] = usable ? NO_ENTRY : NOT_USABLE;
        if (usable && base > greatest) greatest = base;
        if (usable && background < least) least = background;
    }
    model->greatest_base = greatest;
    model->least_background = least;
    return NULL;
}

static const char *allocate_exemplars(const Search *search, WordModel *model, size_t *capacity) {
    size_t start, end;
    *capacity = 0;
    for (size_t k = 0; k < search->exemplar_count; k++) {
        if (!row_span(&search->tags, search->exemplars[k], &start, &end)) return BAD_OFFSETS;
        *capacity += end - start;
        if (*capacity > INT32_MAX) return OUT_OF_MEMORY;
    }
    model->weights = allocate(1, search->exemplar_count, sizeof(double));
    model->own = allocate(1, search->exemplar_count, sizeof(double));
    model->shared = allocate(1, search->exemplar_count, sizeof(double));
    model->entry_word = allocate(1, *capacity, sizeof(int32_t));
    model->entry_exemplar = allocate(1, *capacity, sizeof(int32_t));
    model->next_entry = allocate(1, *capacity, sizeof(int32_t));
    bool allocated = model->weights && model->own && model->shared && model->entry_word &&
                     model->entry_exemplar && model->next_entry;
    return allocated ? NULL : OUT_OF_MEMORY;
}

const char *read_word_model(const Search *search, WordModel *model) {
    size_t capacity, start, end, entries = 0;
    const char *error = read_words(search, model);
    if (error || (error = allocate_exemplars(search, model, &capacity))) return error;

    for (size_t k = 0; k < search->exemplar_count; k++) {
        if (!in_range(search->weights[k])) return "The weights must be finite and not negative";
        if (!in_range(search->own[k]) || !in_range(search->shared[k]))
            return "The own and shared values must be finite and not negative";
        if (search->weights[k] < DBL_MIN) continue;
        /* Checked again, as another thread may have written to the caller's arrays. */
        if (!row_span(&search->tags, search->exemplars[k], &start, &end) ||
            end - start > capacity - entries)
            return BAD_OFFSETS;

        const int32_t exemplar = (int32_t)model->exemplars++, row_start = (int32_t)entries;
        model->weights[exemplar] = search->weights[k];
        model->own[exemplar] = search->own[k];
        model->shared[exemplar] = search->shared[k];
        for (size_t i = start; i < end; i++) {
            const int32_t word = search->tags.indices[i];
            if ((size_t)word >= search->words) return "A tag is outside the vocabulary";
            const int32_t latest = model->first_entry[word];
            if (latest == NOT_USABLE || latest >= row_start) continue;
            model->entry_word[entries] = word;
            model->entry_exemplar[entries] = exemplar;
            model->next_entry[entries] = latest;
            model->first_entry[word] = (int32_t)entries++;
        }
    }
    model->entries = entries;
    return NULL;
}

void free_word_model(WordModel *model) {
    free(model->weights);
    free(model->own);
    free(model->shared);
    free(model->base);
    free(model->entry_word);
    free(model->entry_exemplar);
    free(model->next_entry);
    free(model->first_entry);
}

/* Eight running sums, since one would wait on each addition. */
static double dot(const double *a, const double *b, size_t count) {
    double sums[8] = {0}, total = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        for (int lane = 0; lane < 8; lane++) sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++) total += a[i] * b[i];
    for (int lane = 0; lane < 8; lane++) total += sums[lane];
    return total;
}

double word_probabilities(const WordModel *model, const double *posterior, double *scratch,
                          double *given) {
    const double shared = dot(posterior, model->shared, model->exemplars);
    for (size_t w = 0; w < model->words; w++) given[w] = shared * model->base[w];
    for (size_t k = 0; k < model->exemplars; k++) scratch[k] = posterior[k] * model->own[k];
    for (size_t e = 0; e < model->entries; e++)
        given[model->entry_word[e]] += scratch[model->entry_exemplar[e]];
    return dot(posterior, model->own, model->exemplars) + shared * model->greatest_base;
}

void condition_on(const WordModel *model, const double *before, int32_t word, double given,
                  double *after) {
    const double base = model->base[word], scale = 1 / given;
    for (size_t k = 0; k < model->exemplars; k++)
        after[k] = before[k] * model->shared[k] * base * scale;
    for (int32_t e = model->first_entry[word]; e >= 0; e = model->next_entry[e]) {
        const int32_t k = model->entry_exemplar[e];
        after[k] += before[k] * model->own[k] * scale;
    }
}
