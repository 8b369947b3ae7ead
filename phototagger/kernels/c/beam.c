/* Beam search for the set with the most information, I = P log(P / P0) (section 4.2).
 *
 * A hypothesis carries log P and a normalised posterior over the exemplars, so no depth
 * underflows. */
#include "beam.h"

#include <float.h>
#include <math.h>
#include <string.h>

const char OUT_OF_MEMORY[] = "Out of memory";

/* The survivors of one level. */
typedef struct {
    int32_t *sets; /* (width, depth) */
    Posteriors posteriors;
} Beam;

typedef struct {
    const Search *search;
    WordModel model;
    Beam beam, next;
    Predictions predictions;
    uint8_t *in_set; /* (words,), all 0 between uses */
} State;

static bool better(const Node *a, const Node *b) {
    if (a->gains != b->gains) return a->gains;
    if (a->score != b->score) return a->score > b->score;
    return a->parent != b->parent ? a->parent < b->parent : a->word < b->word;
}

/* Puts a node in its place on a level. False if the level is full of better ones. */
static bool admit(Level *level, size_t capacity, const Node *node) {
    if (level->count == capacity && !better(node, &level->nodes[capacity - 1])) return false;
    size_t at = level->count < capacity ? level->count++ : capacity - 1;
    for (; at > 0 && better(node, &level->nodes[at - 1]); at--)
        level->nodes[at] = level->nodes[at - 1];
    level->nodes[at] = *node;
    return true;
}

/* Bars the set's own words, their rivals, and each word that would make a set which a better
 * parent makes too: that parent differs from this one by that word alone. */
static const char *bar_words(State *state, size_t parent, size_t length, double *own) {
    const size_t stride = state->beam.posteriors.stride;
    const Search *search = state->search;
    const int32_t *set = state->beam.sets + parent * search->depth;
    for (size_t i = 0; i < length; i++) {
        own[set[i] * stride] = -HUGE_VAL;
        state->in_set[set[i]] = 1;
        size_t start = 0, end = 0;
        if (search->conflicts.rows && !row_span(&search->conflicts, set[i], &start, &end))
            return "The offsets of the conflicts are out of range";
        for (; start < end; start++) {
            const int32_t rival = search->conflicts.indices[start];
            if ((size_t)rival >= search->words) return "A conflict is outside the vocabulary";
            own[rival * stride] = -HUGE_VAL;
        }
    }
    for (size_t earlier = 0; earlier < parent; earlier++) {
        const int32_t *other = state->beam.sets + earlier * search->depth;
        int32_t differences = 0, word = 0;
        /* Survivors mostly differ in their latest words. */
        for (size_t i = length; i-- > 0 && differences < 2;)
            if (!state->in_set[other[i]]) {
                differences++;
                word = other[i];
            }
        if (differences == 1) own[word * stride] = -HUGE_VAL;
    }
    for (size_t i = 0; i < length; i++) state->in_set[set[i]] = 0;
    return NULL;
}

/* The least P(w | set) with which a child of `parent` could displace `worst`. Most words fail
 * this one comparison, and so need no logarithm. */
static double entry_bar(const State *state, const Node *parent, const Node *worst, double greatest,
                        bool by_probability) {
    const double least_background = state->model.least_background, rounding = 1e-9;
    const double gain = parent->log_p - parent->log_p0;
    double bar = exp(worst->score - parent->log_p);
    if (worst->gains) {
        double greatest_gain = gain + log(greatest) - log(least_background) + rounding;
        bar = greatest_gain > 0 ? bar / greatest_gain : HUGE_VAL;
    } else if (!by_probability) {
        bar = fmin(bar, exp(log(least_background) - gain));
    }
    return fmax(bar * (1 - rounding), DBL_MIN);
}

/* Offers the level every child of one parent. */
static const char *expand(State *state, const Node *parent, size_t index, size_t length,
                          Level *level, size_t capacity) {
    const Search *search = state->search;
    const bool by_probability = length >= search->set_length;
    Predictions *predictions = &state->predictions;
    const size_t place = index % GROUP, stride = state->beam.posteriors.stride;
    const double shared = predictions->shared[place];
    const double greatest = state->model.greatest_own + shared * state->model.greatest_base;
    const double *own = predictions->own + place, *base = state->model.base;
    const char *error = bar_words(state, index, length, predictions->own + place);
    if (error) return error;

    const Node *worst = &level->nodes[capacity - 1];
    double bar = DBL_MIN;
    if (level->count == capacity) bar = entry_bar(state, parent, worst, greatest, by_probability);
    for (size_t w = 0, words = search->words;; w++) {
        double given = 0;
        while (w < words && (given = own[w * stride] + shared * base[w]) < bar) w++;
        if (w == words) return NULL;
        Node child = {.word = (int32_t)w, .parent = length ? (int32_t)index : -1, .given = given};
        child.log_p = parent->log_p + log(given);
        child.log_p0 = parent->log_p0 + log(search->background[w]);
        child.gains = !by_probability && child.log_p > child.log_p0;
        child.score = child.gains ? child.log_p + log(child.log_p - child.log_p0) : child.log_p;
        if (admit(level, capacity, &child) && level->count == capacity)
            bar = entry_bar(state, parent, worst, greatest, by_probability);
    }
}

/* Makes the first `count` nodes of a level the beam. */
static void advance(State *state, const Level *level, size_t count, size_t length) {
    const size_t depth = state->search->depth;
    Beam beam = state->beam, next = state->next;
    for (size_t i = 0; i < count; i++) {
        const Node *node = &level->nodes[i];
        const size_t parent = length ? (size_t)node->parent : 0;
        memcpy(next.sets + i * depth, beam.sets + parent * depth, length * sizeof(int32_t));
        next.sets[i * depth + length] = node->word;
    }
    condition(&state->model, beam.posteriors, level->nodes, count, &next.posteriors);
    state->beam = next;
    state->next = beam;
}

static const char *grow(State *state, Tree *tree) {
    const Search *search = state->search;
    const Node root = {0};
    const Node *parents = &root;
    size_t parent_count = 1;
    Posteriors *prior = &state->beam.posteriors;
    prior->stride = 1;
    memcpy(prior->values, state->model.weights, state->model.exemplars * sizeof(double));

    for (size_t length = 0; length < search->depth; length++) {
        const size_t width = length < search->set_length ? search->width : 1;
        const size_t capacity = width + search->keep_pruned;
        Level level = {.nodes = allocate(1, capacity, sizeof(Node))};
        const char *error = level.nodes ? NULL : OUT_OF_MEMORY;
        for (size_t i = 0; i < parent_count && !error; i++) {
            if (i % GROUP == 0)
                predict(search->kernels, &state->model, state->beam.posteriors, i,
                        &state->predictions);
            error = expand(state, &parents[i], i, length, &level, capacity);
        }
        if (error || !level.count) {
            free(level.nodes);
            return error;
        }
        level.survivors = smaller(width, level.count);
        tree->levels[tree->depth++] = level;
        parents = level.nodes;
        parent_count = length + 1 < search->set_length ? level.survivors : 1;
        if (length + 1 < search->depth) advance(state, &level, parent_count, length);
    }
    return NULL;
}

const char *beam_search(const Search *search, Tree *tree) {
    State state = {.search = search};
    const char *error = read_word_model(search, &state.model);
    if (error) {
        free_word_model(&state.model);
        return error;
    }
    const size_t places = (search->width + GROUP - 1) / GROUP * GROUP;
    /* The extra row of each leaves room to start on a cache line. */
    void *posteriors = allocate(2 * state.model.exemplars + 1, places, sizeof(double));
    void *predictions = allocate(search->words + 1, GROUP, sizeof(double));
    int32_t *sets = allocate(2 * search->width, search->depth, sizeof(int32_t));
    state.in_set = calloc(search->words + 1, 1);
    tree->levels = allocate(1, search->depth, sizeof(Level));
    if (posteriors && predictions && sets && state.in_set && tree->levels) {
        state.beam.sets = sets;
        state.next.sets = sets + search->width * search->depth;
        state.beam.posteriors.values = on_cache_line(posteriors);
        state.next.posteriors.values =
            state.beam.posteriors.values + state.model.exemplars * places;
        state.predictions.own = on_cache_line(predictions);
        error = grow(&state, tree);
    } else {
        error = OUT_OF_MEMORY;
    }
    free(state.in_set);
    free(sets);
    free(predictions);
    free(posteriors);
    free_word_model(&state.model);
    return error;
}

void free_tree(Tree *tree) {
    for (size_t i = 0; i < tree->depth; i++) free(tree->levels[i].nodes);
    free(tree->levels);
}
