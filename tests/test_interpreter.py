"""Fits that could take the interpreter down with them, and so run in one of their own."""

import os
import subprocess
import sys
from pathlib import Path

DAEMONS = """
import os, sys, threading, time, types
import numpy as np
import corrsel
from corrsel._support.native import core

X, y, _ = corrsel.datasets.make_factor(100, 3000)
recipe = core.Recipe(np.arange(100), np.ones(100), True, True)

def spin(_):
    while True:
        pass

def fail(_):
    time.sleep(0.001)
    raise ValueError

CALLS = [
    # Threads that take the GIL to look for Ctrl-C, alone and among workers.
    lambda: corrsel.fit_path(X, y, "enet", l1_ratio=0.01, alphas=10**4),
    lambda: corrsel.StabilitySelection(n_pairs=10**4, n_jobs=2).fit(X, y),
    # One that takes it back as a call ends.
    lambda: core.Design(X, recipe),
    # Workers that are in Python, between tasks, and dropping errors.
    lambda: core.for_each(2, spin, 2, None),
    lambda: core.for_each(10**9, abs, 2, None),
    lambda: core.for_each(2, fail, 2, None),
]

def repeat(call):
    while True:
        try:
            call()
        except ValueError:
            pass

class Linger:
    "Keeps the dying interpreter open, so that every thread comes to ask for the GIL."

    def __del__(self, sleep=time.sleep, write=os.write, is_finalizing=sys.is_finalizing):
        sleep(0.5)
        write(1, b"ended" if is_finalizing() else b"too early")

sys.modules["linger"] = types.ModuleType("linger")
sys.modules["linger"].linger = Linger()
sys.setswitchinterval(1e-4)  # or `spin` keeps the others from reaching the core
for call in CALLS:
    threading.Thread(target=repeat, args=[call], daemon=True).start()
time.sleep(1)
"""

SMALL_STACK = """
import threading
from concurrent.futures import ThreadPoolExecutor
import corrsel
from helpers.estimators import ALL, easy_problem, fit

objectives = [corrsel.GCSRegression(objective=name) for name in "ADE"]
threading.stack_size(128 * 1024)  # the default under musl
with ThreadPoolExecutor(1) as pool:
    for estimator in *ALL.values(), *objectives:
        pool.submit(fit, estimator, *easy_problem(120, 300)).result()
print("ended", end="")
"""


def assert_ends_quietly(script):
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    command, environment = [sys.executable, "-c", script], os.environ | {"PYTHONPATH": path}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert (run.returncode, run.stderr, run.stdout) == (0, "", "ended")


def test_the_interpreter_can_end_while_daemon_threads_fit():
    assert_ends_quietly(DAEMONS)


def test_every_estimator_fits_on_a_small_stack():
    assert_ends_quietly(SMALL_STACK)
