/* Checks and copies the caller's word model. */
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

/* Copies the exemplars that have weight, and each usable word of theirs once. */
static const char *read_exemplars(const Search *search, WordModel *model, size_t capacity) {
    const Sparse tags = search->tags;
    size_t kept = 0, entries = 0, start, end;
    double total_weight = 0, greatest_own = 0;
    for (size_t k = 0; k < search->exemplar_count; k++) {
        const double weight = search->weights[k], own = search->own[k], shared = search->shared[k];
        if (!in_range(weight)) return "The weights must be finite and not negative";
        if (!in_range(own) || !in_range(shared))
            return "The own and shared values must be finite and not negative";
        if (weight < DBL_MIN) continue;
        /* Checked again, as another thread may have written to the caller's arrays. */
        if (!row_span(&tags, search->exemplars[k], &start, &end) ||
            end - start > capacity - entries)
            return BAD_OFFSETS;

        for (const int32_t row_start = (int32_t)entries; start < end; start++) {
            const int32_t word = tags.indices[start];
            if ((size_t)word >= search->words) return "A tag is outside the vocabulary";
            const int32_t latest = model->first_entry[word];
            if (latest == NOT_USABLE || latest >= row_start) continue;
            model->entry_word[entries] = word;
            model->entry_exemplar[entries] = (int32_t)kept;
            model->next_entry[entries] = latest;
            model->first_entry[word] = (int32_t)entries++;
        }
        model->weights[kept] = weight;
        model->own[kept] = own;
        model->shared[kept++] = shared;
        total_weight += weight;
        if (own > greatest_own) greatest_own = own;
    }
    model->exemplars = kept;
    model->entries = entries;
    /* The first posterior is the weights. Later ones sum to 1. */
    model->greatest_own = total_weight > 1 ? greatest_own * total_weight : greatest_own;
    return NULL;
}

const char *read_word_model(const Search *search, WordModel *model) {
    size_t capacity = 0;
    const char *error = read_words(search, model);
    if (!error) error = allocate_exemplars(search, model, &capacity);
    return error ? error : read_exemplars(search, model, capacity);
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
