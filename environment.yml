# Dependencies are declared once, in pyproject.toml.
name: lite-temporalvit
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --editable .[dev]
