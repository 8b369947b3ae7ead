/* Borrowing typed arrays through the buffer protocol. */
#ifndef PY_BUFFERS_H
#define PY_BUFFERS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *name, *formats;
    Py_ssize_t size;
    int flags;
} Item;

/* Where a C long has 32 bits, numpy calls int32 "l". */
#define AS_BOOL ((Item){"bool", "?", 1, 0})
#define AS_INT8 ((Item){"int8", "b", 1, 0})
#define AS_INT16 ((Item){"int16", "h", 2, 0})
#define AS_INT32 ((Item){"int32", "il", 4, 0})
#define AS_FLOAT32 ((Item){"float32", "f", 4, 0})
#define AS_FLOAT64 ((Item){"float64", "d", 8, 0})

static inline Item writable(Item item) {
    item.flags = PyBUF_WRITABLE;
    return item;
}

/* The buffers of one call. After a failure, whose exception is set, later steps do nothing. */
typedef struct {
    Py_buffer views[12];
    int count;
    bool failed;
} Buffers;

typedef struct {
    void *data;
    size_t shape[4];
} Array;

static inline Array borrow(Buffers *buffers, PyObject *object, Item item, int ndim,
                           const char *name) {
    Array array = {0};
    Py_buffer *view = &buffers->views[buffers->count];
    if (buffers->failed ||
        PyObject_GetBuffer(object, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | item.flags) < 0) {
        buffers->failed = true;
        return array;
    }
    buffers->count++;
    bool typed = view->format && strlen(view->format) == 1 &&
                 strchr(item.formats, view->format[0]) && view->itemsize == item.size;
    bool aligned = !view->len || (uintptr_t)view->buf % (size_t)item.size == 0;
    if (!typed || !aligned || view->ndim != ndim) {
        PyErr_Format(PyExc_ValueError, "The %s must be an aligned %d-D array of %s", name, ndim,
                     item.name);
        buffers->failed = true;
        return array;
    }
    array.data = view->buf;
    for (int axis = 0; axis < ndim; axis++) array.shape[axis] = (size_t)view->shape[axis];
    return array;
}

static inline void require(Buffers *buffers, bool condition, const char *message) {
    if (buffers->failed || condition) return;
    PyErr_SetString(PyExc_ValueError, message);
    buffers->failed = true;
}

static inline void release(Buffers *buffers) {
    while (buffers->count) PyBuffer_Release(&buffers->views[--buffers->count]);
}

#endif
