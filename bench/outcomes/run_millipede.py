"""Runs millipede in its own environment, on files as peers.R describes them."""

import sys
from time import process_time

import numpy as np
import pandas as pd
from millipede import BernoulliLikelihoodVariableSelector

for file in sys.argv[2:]:
    data = np.fromfile(file).reshape(-1, int(sys.argv[1])).T
    frame = pd.DataFrame(data[:, 3:]).add_prefix("x").assign(label=data[:, 1])
    start = process_time()
    # tau=0.25 gives effects a prior standard deviation of 2.
    selector = BernoulliLikelihoodVariableSelector(frame, "label", S=5, tau=0.25)
    selector.run(T=1000, T_burnin=300, verbosity=None, seed=0)
    selections = [selector.pip.to_numpy() >= level for level in (0.5, 0.3, 0.2, 0.1)]
    np.append(process_time() - start, selections).tofile(file)
