"""How well corrsel and its peers select and predict: `python -m bench.accuracy --help`."""
