# To be sourced from the repository's root: exports FPROMPT_CUDA_HEADERS for a toolkit without cuBLAS and
# cuSPARSE. Their headers, which are all that a build needs, come from conda-forge into .cuda/.
if ! node --input-type=module -e '
  import { findCuda } from "./scripts/find-cuda.mjs";
  process.exit(typeof findCuda() === "string" ? 1 : 0);'; then
  export FPROMPT_CUDA_HEADERS="$PWD/.cuda/targets/x86_64-linux/include"
  if [ ! -f "$FPROMPT_CUDA_HEADERS/cusparse.h" ]; then
    micromamba create --quiet --yes --prefix "$PWD/.cuda" --channel conda-forge --no-deps \
      libcusparse-dev=12.6.3.3 libcublas-dev=13.1.0.3
  fi
fi
