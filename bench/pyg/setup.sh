#!/usr/bin/env bash
# Installs PyTorch Geometric for the CPU from conda-forge, once, and prints the path of its Python:
#   export FPROMPT_PYTHON=$(bash bench/pyg/setup.sh)
set -euo pipefail
prefix=${1:-$HOME/.cache/fprompt-peer}
[ -x "$prefix/bin/python" ] || micromamba create -y -q -p "$prefix" -c conda-forge \
  python=3.12 pandas scikit-learn scipy 'pytorch=*=cpu_mkl*' pytorch_geometric safetensors >&2
echo "$prefix/bin/python"
