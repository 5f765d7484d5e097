"""bench/ is not installed with the package, so these tests import it from the checkout."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))
