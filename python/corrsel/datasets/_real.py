"""Download, cache and read the real data sets."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrsel._input.parameters import check_option
from corrsel._support.extras import require
from corrsel.datasets._sources import SOURCES

_HOST = "https://raw.githubusercontent.com"


def load(name: str) -> tuple[pd.DataFrame, pd.Series | pd.DataFrame]:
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
        Columns have the names of their genes, probes, markers or wavelengths. The files of eye,
        locus and west have none, so theirs are x0, x1, ...; those of alon, golub and sorlie only
        number their columns. nki70 starts with five clinical columns, four of them categorical.
    y : pandas.Series or pandas.DataFrame
        A series of numbers or class labels. For survival, a frame with ``time`` and a boolean
        ``event``. For the mice, the table of phenotypes, with its gaps and categories.

    Notes
    -----
    The data keep the licences of the R packages that publish them. Please cite the study.

    =========== ============ ================ ========================= =========================
    Name        Shape        Response         Study                     R package, licence
    =========== ============ ================ ========================= =========================
    alon        62 x 2000    tumour or normal Alon et al. 1999          datamicroarray, MIT
    chowdary    104 x 22283  breast or colon  Chowdary et al. 2006      datamicroarray, MIT
    eye         120 x 18975  gene TRIM32      Scheetz et al. 2006       RaSEn, GPL-2
    gasoline    60 x 401     octane number    Kalivas 1997              pls, GPL-2
    golub       72 x 3571    two leukaemias   Golub et al. 1999         spikeslab, GPL >= 3
    hapmap      210 x 3220   gene CCT8        Stranger et al. 2007      FBMS, GPL-2
    locus       574 x 1002   simulated trait  Wang et al. 2020          susieR, BSD-3
    mice        1814 x 10346 phenotypes       Valdar et al. 2006        BGLR, GPL-3
    nki70       144 x 75     survival         van de Vijver et al. 2002 penalized, GPL >= 2
    pomeroy     60 x 7128    died or survived Pomeroy et al. 2002       datamicroarray, MIT
    riboflavin  71 x 4088    log production   Bühlmann et al. 2014      hdi, GPL
    sorlie      115 x 549    survival         Sørlie et al. 2003        ahaz, GPL-2
    subramanian 50 x 10100   mutant or not    Subramanian et al. 2005   datamicroarray, MIT
    vdv         78 x 4705    survival         van 't Veer et al. 2002   randomForestSRC, GPL >= 3
    west        49 x 7129    two classes      West et al. 2001          datamicroarray, MIT
    wheat       599 x 1279   grain yield      Crossa et al. 2010        BGLR, GPL-3
    =========== ============ ================ ========================= =========================

    The riboflavin data are DSM's and the wheat data CIMMYT's. golub is preprocessed as in Dudoit
    et al. 2002. Rows 60 to 149 of hapmap are its 90 Asian subjects. west has 271 columns that
    are exact copies of others, and alon has 9. The trait of locus is the first of its
    file's two, and depends on x336 and x998.
    """
    check_option("name", name, SOURCES)
    source = SOURCES[name]
    objects = _read_r_file(fetch(name))
    return _as_frame(source.design(objects)), source.response(objects)


def positions(name: str) -> pd.DataFrame:
    """Return where each column of a real data set lies along its genome or spectrum.

    Parameters
    ----------
    name : {"gasoline", "locus", "mice"}

    Returns
    -------
    pandas.DataFrame
        Indexed by the column names that `load` gives. ``position`` is in base pairs, or for
        gasoline in nanometres. Genomes also have ``chromosome``, as categories in their order.
    """
    located = {key: source.positions for key, source in SOURCES.items() if source.positions}
    check_option("name", name, located)
    objects = _read_r_file(fetch(name))
    table = pd.DataFrame(located[name](objects), _as_frame(SOURCES[name].design(objects)).columns)
    if "chromosome" in table:
        table["chromosome"] = pd.Categorical(table["chromosome"], table["chromosome"].unique())
    return table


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
    """Numbers become float64, and categories stay as they are."""
    if isinstance(matrix, np.ndarray):
        return pd.DataFrame(matrix, dtype=np.float64).add_prefix("x")
    table = matrix if isinstance(matrix, pd.DataFrame) else matrix.to_pandas()
    table = table.reset_index(drop=True).set_axis([str(name) for name in table.columns], axis=1)
    if table.select_dtypes("category").empty:
        return table.astype(np.float64)
    return table.astype(dict.fromkeys(table.select_dtypes("number"), np.float64))
