# For macOS, Windows, or a Python newer than 3.11, where PyBullet has no wheel.
# In this folder: conda env create -f environment.yml && conda activate bgswitch
name: bgswitch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pybullet
  - pip
  - pip:
      - .
