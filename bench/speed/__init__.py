"""corrsel timed beside its peers: `python -m bench.speed --help`."""
