"""Whether credible sets and intervals hold what they promise: `python -m bench.signals --help`."""
