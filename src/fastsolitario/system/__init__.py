"""What the operating system provides: CPUs, memory, threads and signals."""
