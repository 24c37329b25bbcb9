"""Between the HTTP threads and the game thread: jobs, the busy-state detector, the tick pump and the pipeline."""
