"""Threads, processes, interruption and progress."""

import copy
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import corrsel
from corrsel import datasets
from helpers.estimators import ALL, SELECTIVE, each, easy_problem, fit, selected

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


@each(SELECTIVE | {"wrapped": corrsel.StabilitySelection(corrsel.GCSRegression(), n_pairs=3)})
def test_any_number_of_threads_gives_the_same_result(estimator):
    X, y, _ = datasets.make_autoregressive(60, 150)
    tables = [fit(estimator, X, y, n_jobs=n_jobs).summary(150) for n_jobs in (None, 3)]
    assert_frame_equal(*tables, check_exact=True)


@each(ALL)
def test_pickle_deepcopy_and_fits_from_two_threads(estimator):
    X, y = easy_problem(p=2000)
    with ThreadPoolExecutor(2) as pool:
        model, twin = pool.map(lambda _: fit(estimator, X, y), range(2))
    stored = pickle.dumps(model)
    assert len(stored) < X.nbytes / 2  # the data stay out of it
    for other in twin, pickle.loads(stored), copy.deepcopy(model):
        assert_frame_equal(other.summary(), model.summary(), check_exact=True)


def test_joblib_workers():
    X, y = easy_problem()
    tasks = (joblib.delayed(model.fit)(X, y) for model in map(copy.copy, SELECTIVE.values()))
    assert all(model.get_support()[:3].all() for model in joblib.Parallel(2)(tasks))


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_fork_after_a_threaded_fit():
    arguments = corrsel.GCSRegression(n_jobs=2), *easy_problem()
    expected = selected(*arguments)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(selected, arguments).get(timeout=120) == expected


LONG_FITS = {
    "path": lambda X, y: corrsel.fit_path(X, y, "enet", l1_ratio=0.01, alphas=10**5),
    "nodewise": corrsel.SPACRegression(precision="nodewise", n_jobs=2).fit,
    "stability": corrsel.StabilitySelection(n_pairs=10**4, n_jobs=2).fit,
    "chains": corrsel.SpikeSlabRegression(tol=0, max_sweeps=10**6, n_jobs=2).fit,
    "folds": corrsel.SPACRegression(precision="nodewise", criterion="cv", cv=50, n_jobs=2).fit,
}


@linux_only
@pytest.mark.parametrize("long_fit", LONG_FITS.values(), ids=LONG_FITS)
def test_ctrl_c_interrupts_and_leaves_no_thread(long_fit):
    X, y, _ = datasets.make_factor(100, 30_000)
    interrupt = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    before = set(os.listdir("/proc/self/task"))
    interrupt.start()
    with pytest.raises(KeyboardInterrupt):
        long_fit(X, y)
    interrupt.join()
    signal.signal(signal.SIGINT, previous)
    assert set(os.listdir("/proc/self/task")) - {str(interrupt.native_id)} <= before


def test_progress_bars_only_when_verbose(capsys):
    X, y = easy_problem()
    corrsel.GCSRegression().fit(X, y)
    assert capsys.readouterr() == ("", "")
    corrsel.GCSRegression(verbose=True, criterion="cv", n_jobs=2).fit(X, y)
    shown = capsys.readouterr().err
    assert all(f"{label}: 100%" in shown for label in ("Half-samples", "Paths", "Folds"))


@pytest.mark.parametrize("make", [int, np.random.default_rng, np.random.RandomState])
def test_random_state(make):
    X, y, _ = datasets.make_block(40, 80)
    a, b, c = (corrsel.StabilitySelection(random_state=make(s)).fit(X, y) for s in (1, 1, 2))
    assert (a.frequencies_ == b.frequencies_).all()
    assert (a.frequencies_ != c.frequencies_).any()
