# The same pinned packages as `make` installs, for conda, mamba or micromamba.
name: paralab
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - git
  - pip
  - pip:
      - -r requirements.txt
