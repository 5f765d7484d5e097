"""Imports of optional dependencies."""

from importlib import import_module
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which of corrsel's extras supplies it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This feature needs {module}, which comes with corrsel's '{extra}' extra. "
            f'Install it with `pip install ".[{extra}]"` in a clone of corrsel.'
        ) from error
