# The bytes of Python objects. Cython's own memoryviews are slower to import and to call.

from cpython.buffer cimport PyBuffer_IsContiguous
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.stdint cimport uint8_t


cdef struct Span:
    const uint8_t *start
    const uint8_t *end


cdef inline Span span_of(view) except *:
    """The bytes of a memoryview. They last as long as it does."""
    cdef Py_buffer *buffer = PyMemoryView_GET_BUFFER(view)
    if not PyBuffer_IsContiguous(buffer, b"C"):
        raise ValueError("expected contiguous bytes")
    return Span(<uint8_t *>buffer.buf, <uint8_t *>buffer.buf + buffer.len)


cdef inline bytes unfilled(Py_ssize_t size):
    """New bytes to write into, before Python code sees them."""
    return PyBytes_FromStringAndSize(NULL, size)
