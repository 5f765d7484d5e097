"""Install the packages that corrsel is compared with: `python -m bench.peers`.

They live under bench/.peers/, apart from corrsel's environment, because adelie needs NumPy 1 (and
so Python 3.12 or older). R comes from conda-forge and needs `micromamba` on the PATH. To
reinstall them and forget their results, delete the folder.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from joblib import Memory

FOLDER = Path(__file__).resolve().parent / ".peers"

# Pinned, so that a published figure names what it was measured against.
R_PACKAGES = ("r-glmnet=5.0", "r-stabs=0.7_1", "r-susier=0.14.2")
PYTHON_PACKAGES = (
    "adelie==1.1.52",
    "celer==0.7.4",
    "numpy==1.26.4",
    "pycasso==2.0.1",
    "scikit-learn==1.9.1",
    "skglm==0.5",
)

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("MKL", "NUMBA", "OMP", "OPENBLAS")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}


def rscript() -> Path:
    """Return the Rscript that has the R peers, installing them on first use."""
    prefix = FOLDER / "r"
    create = ["micromamba", "create", "--yes", "--override-channels", "--channel", "conda-forge"]
    _install_once(prefix, [*create, "--prefix", str(prefix), *R_PACKAGES])
    return prefix / "bin" / "Rscript"


def python() -> Path:
    """Return the interpreter that has the Python peers, installing them on first use."""
    prefix = FOLDER / "python"
    interpreter = prefix / "bin" / "python"
    _install_once(
        prefix,
        [sys.executable, "-m", "venv", str(prefix)],
        [str(interpreter), "-m", "pip", "install", *PYTHON_PACKAGES],
    )
    return interpreter


def millipede_python() -> Path:
    """Return the interpreter that has millipede, whose own pins no longer install."""
    prefix = FOLDER / "millipede"
    interpreter = prefix / "bin" / "python"
    install = [str(interpreter), "-m", "pip", "install"]
    _install_once(
        prefix,
        [sys.executable, "-m", "venv", str(prefix)],
        [*install, "torch==2.13.0", "polyagamma==2.0.2", "pandas", "tqdm"],
        [*install, "--no-deps", "millipede-regression==0.1.7"],
    )
    return interpreter


def remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a peer's results, which take most of a run's time and do not change with corrsel."""
    return Memory(FOLDER / "results", verbose=0).cache(function)


def _install_once(prefix: Path, *commands: list[str]) -> None:
    if prefix.exists():
        return
    try:
        for command in commands:
            subprocess.run(command, check=True, stdout=sys.stderr)  # stdout is for the results
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)  # or the next run would take it as complete
        raise


if __name__ == "__main__":
    print(rscript(), python(), millipede_python(), sep="\n")
