"""Download, cache and read the real data sets."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrsel._support.extras import require
from corrsel.datasets._sources import SOURCES

_HOST = "https://raw.githubusercontent.com"


def load(name: str) -> tuple[pd.DataFrame, pd.Series | None]:
    """Load a real data set, downloading it on first use.

    Files come from pinned commits of public R packages and are checked against their SHA-256
    hashes. They are kept in the folder that the environment variable ``CORRSEL_DATA`` names, or
    else in the user's cache folder. This needs the ``datasets`` extra.

    Parameters
    ----------
    name : str
        One of the names in the table below.

    Returns
    -------
    X : pandas.DataFrame of shape (n_samples, n_features)
        Columns have the names of their genes, probes, markers or wavelengths. The files of eye
        and west have none, so theirs are x0, x1, ...; golub's file only numbers its columns.
    y : pandas.Series of shape (n_samples,), or None
        None where the study has no numeric response. `plant_signals` can simulate one.

    Notes
    -----
    The data keep the licences of the R packages that publish them. Please cite the study.

    =========== =========== ============== ======================== =======================
    Name        Shape       Response       Study                    R package, licence
    =========== =========== ============== ======================== =======================
    alon        62 x 2000                  Alon et al. 1999         datamicroarray, MIT
    eye         120 x 18975 gene TRIM32    Scheetz et al. 2006      RaSEn, GPL-2
    gasoline    60 x 401    octane number  Kalivas 1997             pls, GPL-2
    golub       72 x 3571                  Golub et al. 1999        spikeslab, GPL >= 3
    hapmap      210 x 3220  gene CCT8      Stranger et al. 2007     FBMS, GPL-2
    pomeroy     60 x 7128                  Pomeroy et al. 2002      datamicroarray, MIT
    riboflavin  71 x 4088   log production Bühlmann et al. 2014     hdi, GPL
    subramanian 50 x 10100                 Subramanian et al. 2005  datamicroarray, MIT
    west        49 x 7129                  West et al. 2001         datamicroarray, MIT
    wheat       599 x 1279  grain yield    Crossa et al. 2010       BGLR, GPL-3
    =========== =========== ============== ======================== =======================

    The riboflavin data are DSM's and the wheat data CIMMYT's. golub is preprocessed as in Dudoit
    et al. 2002. Rows 60 to 149 of hapmap are its 90 Asian subjects. west has 271 columns that
    are exact copies of others, and alon has 9.
    """
    if name not in SOURCES:
        raise ValueError(f"name must be one of {', '.join(SOURCES)}; got {name!r}.")
    source = SOURCES[name]
    objects = _read_r_file(fetch(name))
    return _as_frame(source.design(objects)), source.response(objects) if source.response else None


def cache_path(name: str) -> Path:
    """Return where a data set's file is kept, whether or not it is there yet."""
    folder = os.environ.get("CORRSEL_DATA") or require("pooch", "datasets").os_cache("corrsel")
    return Path(folder).expanduser() / SOURCES[name].file


def fetch(name: str) -> Path:
    """Return the path of a data set's file, downloading it if it is missing or damaged."""
    source, path = SOURCES[name], cache_path(name)
    url = f"{_HOST}/{source.revision}/data/{source.file}"
    require("pooch", "datasets").retrieve(url, source.sha256, fname=path.name, path=path.parent)
    return path


def _read_r_file(path: Path) -> dict[str, Any]:
    rdata = require("rdata", "datasets")
    constructors = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        # An R data frame can hold a whole matrix as one column, which pandas cannot.
        "data.frame": lambda columns, _: dict(columns),
        "AsIs": lambda value, _: value,
    }
    return rdata.read_rda(path, default_encoding="utf8", constructor_dict=constructors)


def _as_frame(matrix: Any) -> pd.DataFrame:
    if isinstance(matrix, np.ndarray):
        names = [f"x{column}" for column in range(matrix.shape[1])]
    else:
        table = matrix if isinstance(matrix, pd.DataFrame) else matrix.to_pandas()
        names = [str(name) for name in table.columns]
    return pd.DataFrame(np.asarray(matrix, dtype=np.float64), columns=names)
