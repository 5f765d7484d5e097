"""What the defaults do on data that break the textbook: `python -m bench.noise --help`."""
