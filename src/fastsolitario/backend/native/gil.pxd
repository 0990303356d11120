# Releases the GIL as `with nogil` does, but only for work that is long enough to pay for it.
# A release hands the GIL to another thread, and then waits to get it back. Between the two calls,
# no Python object may be touched.

cdef extern from "Python.h":
    ctypedef struct PyThreadState
    PyThreadState *PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState *state)

cdef enum:
    BRIEF = 4096  # bytes, which take a few microseconds


cdef inline PyThreadState *release_gil_for(Py_ssize_t size) noexcept:
    """Returns what `regain_gil` needs, after the work on so many bytes."""
    return PyEval_SaveThread() if size >= BRIEF else NULL


cdef inline void regain_gil(PyThreadState *state) noexcept:
    if state != NULL:
        PyEval_RestoreThread(state)
