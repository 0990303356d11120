include "backend.pxi"
