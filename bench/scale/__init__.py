"""corrsel's time and memory by interface, thread count and size: `python -m bench.scale --help`."""
