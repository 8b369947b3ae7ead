/* Beam search as two functions of phototagger.kernels._core. */
#ifndef PY_BEAM_H
#define PY_BEAM_H

#include "py_buffers.h"

#include "kernels.h"

/* Read and written only while the GIL is held. */
extern const Kernels *active_kernels;

PyObject *py_beam_search(PyObject *module, PyObject *args);
PyObject *py_best_set(PyObject *module, PyObject *args);

#endif
