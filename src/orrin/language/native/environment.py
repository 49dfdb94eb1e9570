"""What the processes that train and run the model have in their environment."""

ENVIRONMENT = {
    # On one thread it gets the most out of each CPU second, and leaves the other cores alone.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc gives each large array back to the system, and a sixth of the time goes on that.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}
