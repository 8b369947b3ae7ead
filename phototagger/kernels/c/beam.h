/* Beam search over tag sets (section 4.2). */
#ifndef BEAM_H
#define BEAM_H

#include <stdlib.h>

#include "kernels.h"

/* Functions here return NULL for success, or this, or a message that names the bad input. */
extern const char OUT_OF_MEMORY[];

typedef struct {
    const int32_t *indptr; /* (rows + 1,) */
    const int32_t *indices;
    size_t rows, entries;
} Sparse;

/* The caller's arrays. Their lengths are known to agree; their contents are unchecked. */
typedef struct {
    const Kernels *kernels;
    Sparse tags, conflicts; /* `conflicts` has a row for each word, or none. */
    const int32_t *exemplars;
    const double *weights, *own, *shared; /* (exemplar_count,) */
    const double *base, *background;      /* (words,) */
    const uint8_t *allowed;               /* (words,), or NULL */
    size_t exemplar_count, words, depth, width, set_length, keep_pruned;
} Search;

typedef struct {
    int32_t word, parent;
    double given; /* P(word | the parent's set, f) */
    double log_p, log_p0;
    bool gains;   /* Ranked by I, which is positive, and so above every set ranked by P. */
    double score; /* log I or log P */
} Node;

typedef struct {
    Node *nodes; /* Best first. */
    size_t count, survivors;
} Level;

typedef struct {
    Level *levels;
    size_t depth;
} Tree;

/* `tree` starts zeroed, and needs free_tree whatever the outcome. */
const char *beam_search(const Search *search, Tree *tree);
void free_tree(Tree *tree);

/* A checked copy of what a search reads: exemplars with weight, and words that it may choose. */
typedef struct {
    size_t exemplars, words, entries;
    double *weights, *own, *shared; /* (exemplars,) */
    double *base;                   /* (words,), 0 for a word that may not be chosen */
    double greatest_own, greatest_base, least_background; /* Bounds for pruning. */
    /* An entry is one word of one exemplar. Those of a word are chained, and -1 ends a chain. */
    int32_t *entry_word, *entry_exemplar, *next_entry; /* (entries,) */
    int32_t *first_entry;                              /* (words,) */
} WordModel;

/* `model` starts zeroed, and needs free_word_model whatever the outcome. */
const char *read_word_model(const Search *search, WordModel *model);
void free_word_model(WordModel *model);

/* The posteriors P(J | set, f) of a beam's hypotheses, GROUP of them side by side. */
typedef struct {
    double *values; /* (groups, exemplars, stride) */
    size_t stride;  /* GROUP, or 1 for a single hypothesis */
} Posteriors;

/* P(w | set, f) = own[w][i] + shared[i] base[w], for the i-th hypothesis of a group. */
typedef struct {
    double *own; /* (words, stride), with room for GROUP */
    double shared[GROUP];
} Predictions;

/* sum_J posterior[J] P(w|J), for the group that starts with hypothesis `first`. */
void predict(const Kernels *kernels, const WordModel *model, Posteriors posteriors, size_t first,
             Predictions *out);
/* Bayes' rule for each node: its parent's posterior[J] P(word|J) / given. */
void condition(const WordModel *model, Posteriors before, const Node *nodes, size_t count,
               Posteriors *after);

/* Finds a row's entries. False if the row, or its offsets, are out of range. */
static inline bool row_span(const Sparse *sparse, int32_t row, size_t *start, size_t *end) {
    if ((size_t)row >= sparse->rows) return false;
    *start = (size_t)sparse->indptr[row];
    *end = (size_t)sparse->indptr[(size_t)row + 1];
    return *start <= *end && *end <= sparse->entries;
}

/* Never NULL for an empty array, and NULL when the size overflows. */
static inline void *allocate(size_t rows, size_t columns, size_t item) {
    if (columns && rows > PTRDIFF_MAX / item / columns) return NULL;
    return malloc(rows && columns ? rows * columns * item : 1);
}

#endif
