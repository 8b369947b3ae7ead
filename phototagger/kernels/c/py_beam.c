#include "py_beam.h"

#include <math.h>

#include "beam.h"

static Sparse borrow_sparse(Buffers *buffers, PyObject *indptr, PyObject *indices) {
    Array offsets = borrow(buffers, indptr, AS_INT32, 1, "row offsets");
    Array entries = borrow(buffers, indices, AS_INT32, 1, "row entries");
    require(buffers, offsets.shape[0] > 0, "The row offsets must not be empty");
    require(buffers, offsets.shape[0] <= INT32_MAX && entries.shape[0] <= INT32_MAX,
            "There are too many rows or entries");
    return (Sparse){offsets.data, entries.data, offsets.shape[0] - 1, entries.shape[0]};
}

static const void *borrow_vector(Buffers *buffers, PyObject *object, Item item, size_t length,
                                 const char *name) {
    Array array = borrow(buffers, object, item, 1, name);
    if (!buffers->failed && array.shape[0] != length) {
        PyErr_Format(PyExc_ValueError, "The %s must have %zu values, not %zu", name, length,
                     array.shape[0]);
        buffers->failed = true;
    }
    return array.data;
}

static bool read_search(PyObject *args, Buffers *buffers, Search *search) {
    PyObject *tag_offsets, *tags, *exemplars, *weights, *own, *shared, *base, *background;
    PyObject *allowed, *conflict_offsets, *conflicts;
    int depth, width, set_length, keep_pruned;
    if (!PyArg_ParseTuple(args, "OOOOOOOOOOOiiii", &tag_offsets, &tags, &exemplars, &weights, &own,
                          &shared, &base, &background, &allowed, &conflict_offsets, &conflicts,
                          &depth, &width, &set_length, &keep_pruned))
        return false;
    require(buffers, depth >= 0 && width > 0 && set_length >= 0 && keep_pruned >= 0,
            "The width must be positive, and the other sizes not negative");
    search->depth = (size_t)depth;
    search->width = (size_t)width;
    search->set_length = (size_t)set_length;
    search->keep_pruned = (size_t)keep_pruned;

    Array rows = borrow(buffers, exemplars, AS_INT32, 1, "exemplars");
    Array words = borrow(buffers, base, AS_FLOAT64, 1, "base");
    const size_t count = search->exemplar_count = rows.shape[0];
    const size_t size = search->words = words.shape[0];
    require(buffers, count <= INT32_MAX && size <= INT32_MAX, "The word model is too large");
    search->exemplars = rows.data;
    search->base = words.data;
    search->tags = borrow_sparse(buffers, tag_offsets, tags);
    search->weights = borrow_vector(buffers, weights, AS_FLOAT64, count, "weights");
    search->own = borrow_vector(buffers, own, AS_FLOAT64, count, "own shares");
    search->shared = borrow_vector(buffers, shared, AS_FLOAT64, count, "shared shares");
    search->background = borrow_vector(buffers, background, AS_FLOAT64, size, "background");
    if (allowed != Py_None)
        search->allowed = borrow_vector(buffers, allowed, AS_BOOL, size, "allowed mask");
    if (conflict_offsets != Py_None) {
        search->conflicts = borrow_sparse(buffers, conflict_offsets, conflicts);
        require(buffers, search->conflicts.rows == size, "The conflicts need a row for each word");
    }
    return !buffers->failed;
}

/* Puts a new reference in a new tuple. If either is NULL, drops the other and returns NULL. */
static PyObject *with_item(PyObject *tuple, size_t index, PyObject *item) {
    if (tuple && item) {
        PyTuple_SetItem(tuple, (Py_ssize_t)index, item);
        return tuple;
    }
    Py_XDECREF(tuple);
    Py_XDECREF(item);
    return NULL;
}

static PyObject *build_level(const Level *level) {
    PyObject *nodes = PyTuple_New((Py_ssize_t)level->count);
    for (size_t i = 0; nodes && i < level->count; i++) {
        const Node *node = &level->nodes[i];
        const double p = exp(node->log_p), bits = (node->log_p - node->log_p0) / log(2);
        PyObject *pruned = i < level->survivors ? Py_False : Py_True;
        nodes = with_item(nodes, i,
                          Py_BuildValue("iiddO", node->word, node->parent, p, p * bits, pruned));
    }
    return nodes;
}

static PyObject *build_levels(const Tree *tree) {
    PyObject *levels = PyTuple_New((Py_ssize_t)tree->depth);
    for (size_t i = 0; levels && i < tree->depth; i++)
        levels = with_item(levels, i, build_level(&tree->levels[i]));
    return levels;
}

static PyObject *build_winner(const Tree *tree) {
    PyObject *words = PyTuple_New((Py_ssize_t)tree->depth);
    int32_t index = 0;
    for (size_t i = tree->depth; words && i-- > 0;) {
        const Node *node = &tree->levels[i].nodes[index];
        words = with_item(words, i, PyLong_FromLong(node->word));
        index = node->parent;
    }
    return words;
}

static PyObject *run_search(PyObject *args, PyObject *(*build)(const Tree *)) {
    Buffers buffers = {0};
    Search search = {.kernels = active_kernels};
    Tree tree = {0};
    PyObject *result = NULL;
    if (read_search(args, &buffers, &search)) {
        PyThreadState *thread = PyEval_SaveThread();
        const char *error = beam_search(&search, &tree);
        PyEval_RestoreThread(thread);
        if (error == OUT_OF_MEMORY) PyErr_NoMemory();
        else if (error) PyErr_SetString(PyExc_ValueError, error);
        else result = build(&tree);
    }
    free_tree(&tree);
    release(&buffers);
    return result;
}

PyObject *py_beam_search(PyObject *Py_UNUSED(module), PyObject *args) {
    return run_search(args, build_levels);
}

PyObject *py_best_set(PyObject *Py_UNUSED(module), PyObject *args) {
    return run_search(args, build_winner);
}
