# What the Python package is built, checked and tested with. PySpark's version is given beside it.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - hatchling
  - pillow
  - mypy
  - ruff
  - pytest
  - ipykernel
  - nbclient
  # For Spark Connect.
  - googleapis-common-protos
  - grpcio
  - grpcio-status
  - zstandard
