"""Time and memory of a call. Memory is read from Linux's /proc."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

Call = Callable[[], object]


@dataclass(frozen=True)
class Effort:
    """A quick run divides the large sizes, and does not repeat."""

    divisor: int = 1
    min_runs: int = 3
    min_seconds: float = 0.3

    def size(self, full: int) -> int:
        return max(full // self.divisor, 20)

    def best_seconds(self, *calls: Call) -> list[float]:
        """The calls take turns, so that a change of load affects all alike."""
        runs: list[list[float]] = []
        while len(runs) < self.min_runs or sum(map(sum, runs)) < self.min_seconds:
            runs.append([seconds(call) for call in calls])
        return [min(times) for times in zip(*runs, strict=True)]


def seconds(call: Call) -> float:
    start = perf_counter()
    call()
    return perf_counter() - start


def resident_bytes(field: str = "VmRSS") -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition(f"{field}:")[2].split()[0])


def seconds_and_extra_bytes(call: Call) -> tuple[float, int]:
    """Of one call. The memory is its peak over what was in use before."""
    ctypes.CDLL(None).malloc_trim(0)  # or memory that was freed earlier would be reused unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident_bytes()
    return seconds(call), resident_bytes("VmHWM") - before
