#!/usr/bin/env bash
# Builds the CUDA backend against the emulator and tests it. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/cuda-headers.sh
node test/cuda/emulator/build.mjs
export FPROMPT_ADDON="$PWD/build/emulated.node" FPROMPT_CUDA_LIBRARIES="$PWD/build/cmake-emulated/libraries"
exec npx vitest run --config test/cuda/vitest.config.ts --project 'emulator*' --maxWorkers 100% "$@"
