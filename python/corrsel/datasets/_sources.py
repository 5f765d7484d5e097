"""Where each real data set is published, and where its arrays are within its R file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

Objects = dict[str, Any]


@dataclass(frozen=True)
class Source:
    """A file of an R package on GitHub. The functions pick from the objects that it holds."""

    revision: str  # owner/repository/commit
    file: str
    sha256: str
    design: Callable[[Objects], Any]
    response: Callable[[Objects], pd.Series | pd.DataFrame]
    positions: Callable[[Objects], dict[str, Any]] | None = None


def _survival(time: Any, event: Any) -> pd.DataFrame:
    return pd.DataFrame({"time": np.asarray(time, dtype=np.float64), "event": event == 1})


_DATAMICROARRAY = "ramhiser/datamicroarray/a95f6f68ed3debf48ee54f198435fa12aa655b16"
_BGLR = "cran/BGLR/0b9951a1560a6055503acf525b9650e89105f3e1"

SOURCES = {
    "alon": Source(
        _DATAMICROARRAY,
        "alon.RData",
        "76ea2ffa6226e29237bbe3f41a68ec42ca9ec3bbdbf3f19613cd254fd5fcc1c7",
        design=lambda r: r["alon"]["x"],
        response=lambda r: pd.Series(r["alon"]["y"], name="tissue"),
    ),
    "chowdary": Source(
        _DATAMICROARRAY,
        "chowdary.RData",
        "2613b06506074469d1aec9e8fbe313fa65aa75ba6720ad925c5edbc2f690d983",
        design=lambda r: r["chowdary"]["x"],
        response=lambda r: pd.Series(r["chowdary"]["y"], name="tissue"),
    ),
    "eye": Source(
        "cran/RaSEn/eba0e58f31cd5a451880db9f714d9c9d797dc9d6",
        "rat.rda",
        "175827591a44c3570d9020712edc931670aed2678a90f5bca32268336755931a",
        design=lambda r: r["rat"]["x"],
        response=lambda r: pd.Series(r["rat"]["y"], name="TRIM32"),
    ),
    "gasoline": Source(
        "cran/pls/3b7a1cbfcf07a114676a7da9692f1f70606efb44",
        "gasoline.RData",
        "fdfd17ff9a407d9ee04d0c966aab3e4f2e0390c39724cab99334c74b842acbdd",
        design=lambda r: r["gasoline"]["NIR"],
        response=lambda r: pd.Series(r["gasoline"]["octane"], name="octane"),
        positions=lambda _: {"position": np.arange(900, 1701, 2)},
    ),
    "golub": Source(
        "cran/spikeslab/58da94ce8264c72b6a2a01a144599272797f4e77",
        "leukemia.rda",
        "6a592b79224fa0f32fa03ea6d8b5434547020b7c0712ab4f7bf501eceedd2e26",
        design=lambda r: pd.DataFrame(r["leukemia"]).iloc[:, 1:],
        response=lambda r: pd.Series(r["leukemia"]["Y"], name="leukaemia_type"),
    ),
    "hapmap": Source(
        "cran/FBMS/371ca2e47f6eae92b942a7a67bb80f74fe99e92b",
        "SangerData2.rda",
        "3b3581e01eb12480c3094759914811bb9dcefe95ce7c8376453a788560be9e5a",
        design=lambda r: pd.DataFrame(r["SangerData2"]).iloc[:, 1:],
        response=lambda r: pd.Series(r["SangerData2"]["GI_6005726-S"], name="CCT8"),
    ),
    "locus": Source(
        "cran/susieR/cd77d8f56a50a9c791bf0fada75cb67cc2f2f106",
        "N2finemapping.RData",
        "8136ba7e7099cbfcd75e34a0817752af0a57f86883d02c2d636a68cb4fb8c1f1",
        design=lambda r: r["N2finemapping"]["X"],
        response=lambda r: pd.Series(r["N2finemapping"]["Y"][:, 0], name="trait"),
        positions=lambda r: {"chromosome": "8", "position": r["N2finemapping"]["pos"]},
    ),
    "mice": Source(
        _BGLR,
        "mice.RData",
        "5aec95f7736460cbc98f90fbf02dc12693786d24353bea054768c0da8ae9e3a5",
        design=lambda r: r["mice.X"],
        response=lambda r: pd.DataFrame(r["mice.pheno"]).rename(columns=str),
        positions=lambda r: {
            "chromosome": r["mice.map"]["chr"],
            "position": np.rint(1e6 * r["mice.map"]["mbp"]).astype(np.int64),
        },
    ),
    "nki70": Source(
        "cran/penalized/2bd3dc37a91e2dc9d5bb9d93a395c508737de460",
        "nki70.RData",
        "e47fc3ddfc489f2c76ae0cb6a266ac862b8e90bb9e03721fee75707b5cdc80ec",
        design=lambda r: pd.DataFrame(r["nki70"]).iloc[:, 2:],
        response=lambda r: _survival(r["nki70"]["time"], r["nki70"]["event"]),
    ),
    "pomeroy": Source(
        _DATAMICROARRAY,
        "pomeroy.RData",
        "858568f28dcf4453db9036c35eb186ac1ab1f7a1afa4452996ccdda551d3939f",
        design=lambda r: r["pomeroy"]["x"],
        response=lambda r: pd.Series(r["pomeroy"]["y"], name="outcome"),
    ),
    "riboflavin": Source(
        "cran/hdi/3eb71fb52b3c0f5213b1283d5f0317b91f6a133a",
        "riboflavin.RData",
        "ff5c2257a46367992cfb329041ffb5fef77663761811fef8c55043c274d8d2c5",
        design=lambda r: r["riboflavin"]["x"],
        response=lambda r: pd.Series(r["riboflavin"]["y"], name="log_production_rate"),
    ),
    "sorlie": Source(
        "cran/ahaz/a7d4de2fc7e8681b0dca0aa7d30305cfa0e1e8f6",
        "sorlie.rda",
        "01c93fac30e86cd16b91f81d212a2da63254c447c693760fdbff61ad57ce48fb",
        design=lambda r: pd.DataFrame(r["sorlie"]).iloc[:, 2:],
        response=lambda r: _survival(r["sorlie"]["time"], r["sorlie"]["status"]),
    ),
    "subramanian": Source(
        _DATAMICROARRAY,
        "subramanian.RData",
        "82f551738e3e3dbf6d92d1b757dc2fdfd00fcbd29362f35354d12c42ee5dc2bd",
        design=lambda r: r["subramanian"]["x"],
        response=lambda r: pd.Series(r["subramanian"]["y"], name="p53"),
    ),
    "vdv": Source(
        "cran/randomForestSRC/f5f5bcbf44ec3deeb0ee7ad00b2280efd552beee",
        "vdv.rda",
        "24732cf0750b20cf0811cc9a42f268718a4d75b2633be767e1ee5c487ac37573",
        design=lambda r: pd.DataFrame(r["vdv"]).iloc[:, 2:],
        response=lambda r: _survival(r["vdv"]["Time"], r["vdv"]["Censoring"]),
    ),
    "west": Source(
        _DATAMICROARRAY,
        "west.RData",
        "2fad08fcf9f481f03235f33146046193f3e7eaf08887badc4b28542890d3e3bd",
        design=lambda r: r["west"]["x"],
        response=lambda r: pd.Series(r["west"]["y"], name="status"),
    ),
    "wheat": Source(
        _BGLR,
        "wheat.RData",
        "8710523389007dd8b7c88a5deb74ee16aea0bae158496bc11f0626fb43b5ea21",
        design=lambda r: r["wheat.X"],
        response=lambda r: pd.Series(r["wheat.Y"][:, 0], name="yield"),
    ),
}
