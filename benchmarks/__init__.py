"""Speed, memory and accuracy beside the rivals. Run `python -m benchmarks`."""
