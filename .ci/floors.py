"""Print pip constraints that hold every declared dependency at its lowest version."""

import tomllib
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
for line in chain(project["dependencies"], *project["optional-dependencies"].values()):
    requirement = Requirement(line)
    (floor,) = requirement.specifier
    print(f"{requirement.name}=={floor.version}")
