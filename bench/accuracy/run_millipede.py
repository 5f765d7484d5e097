"""Runs millipede in its own environment, on files as `external._run` describes them."""

import sys

import numpy as np
import pandas as pd
from millipede import NormalLikelihoodVariableSelector

for file in sys.argv[2:]:
    data = np.fromfile(file).reshape(-1, int(sys.argv[1])).T
    frame = pd.DataFrame((data - data.mean(axis=0)) / data.std(axis=0)).add_prefix("x")
    # tau=0.25 gives effects a prior standard deviation of twice that of the noise.
    selector = NormalLikelihoodVariableSelector(frame, "x0", S=5, tau=0.25)
    selector.run(T=1000, T_burnin=300, verbosity=None, seed=0)
    selector.pip.to_numpy(dtype=float).tofile(file)
