# The tools come from the active environment, so that pyproject.toml alone sets their versions:
# pip install --group lint pre-commit && pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types_or: [python, pyi]
      - id: clang-format
        name: clang-format
        entry: clang-format -i
        language: system
        types: [c++]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^python/
        pass_filenames: false
