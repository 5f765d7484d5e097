"""The command line of a benchmark whose parts are the tables of one page."""

import argparse
from collections.abc import Callable, Mapping, Sequence

from bench.accuracy.designs import FIRST_REPORTED_SEED
from bench.tables import publish


class Page(argparse.Namespace):
    @classmethod
    def parse(cls, name: str, description: str | None, parts: Sequence[str]) -> "Page":
        parser = argparse.ArgumentParser(prog=f"python -m bench.{name}", description=description)
        parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
        parser.add_argument("--jobs", type=int, default=-1, help="processes (default: all cores)")
        parser.add_argument(
            "--trial", type=int, metavar="N", help="only print, for N development seeds"
        )
        parser.add_argument("--quick", action="store_true", help="one small case, with no R")
        return parser.parse_args(namespace=cls(name=name))

    def seeds(self, count: int) -> range:
        reported = range(FIRST_REPORTED_SEED, FIRST_REPORTED_SEED + count)
        return range(self.trial) if self.trial else reported

    def renew(self, tables: Mapping[str, Callable[[], str]]) -> None:
        for part in self.parts:
            print(text := tables[part](), flush=True)
            if not self.trial:
                publish(self.name, part, text)
