"""What the operating system provides: CPUs, memory, threads, pipes and signals."""
