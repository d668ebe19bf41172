#!/usr/bin/env bash
# check.sh OUTDIR [--device cpu]: checks and times the CUDA backend from a bundle, in under 8 minutes.
# Every stage reports, whatever came before. OUTDIR gets summary.txt and log.txt. With --device cpu it rehearses.
set -uo pipefail
read -r _ device <<<"${*:2}"
device=${device:-cuda}
if [ $# = 0 ] || [[ ! $device =~ ^(cpu|cuda)$ ]]; then
  echo "usage: bash check.sh OUTDIR [--device cpu]" >&2
  exit 2
fi
mkdir -p "$1" || exit
out=$(realpath "$1")
bundle=$(dirname "$(realpath "$0")")
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

deadline=450
export device python=${FPROMPT_PYTHON:-python3}
export PATH="$work:$PATH:/usr/local/cuda/bin" HOME=${HOME:-$work} NO_COLOR=1 PYTHONUNBUFFERED=1
export FPROMPT_ADDON="$work/build/cuda.node" FPROMPT_DATA="$work/data"

for archive in "$bundle"/*.tar.xz; do
  tar -xJf "$archive" 2>/dev/null || "$python" -m tarfile --extract "$archive" . || exit
done

# On some hosts cuBLAS and cuSPARSE live only in PyTorch's wheels.
wheels=$("$python" -c 'import glob, sys; print(*(lib for folder in sys.path for lib in glob.glob(folder + "/nvidia/*/lib")), sep=":")')
export FPROMPT_CUDA_LIBRARIES=${FPROMPT_CUDA_LIBRARIES:-/usr/local/cuda/lib64:$wheels}

: >"$out/summary.txt"
: >"$out/log.txt"

# stage SECONDS NAME [ARGUMENTS]: runs a function of stages.sh, and notes its outcome and its last line.
stage() {
  local start=$SECONDS left=$((deadline - SECONDS)) outcome
  echo "no time was left" >stage.log
  ((left > 0)) && timeout --kill-after 5 $((left < $1 ? left : $1)) bash scripts/gpu-bundle/stages.sh "${@:2}" \
    </dev/null &>stage.log
  case $? in
  0) outcome=PASS ;;
  77) outcome=SKIP ;;
  124 | 137) outcome=TIMEOUT ;;
  *) outcome=FAIL ;;
  esac
  { echo "== ${*:2}" && cat stage.log; } >>"$out/log.txt"
  [[ $outcome =~ PASS|SKIP ]] || tail -n 15 stage.log
  printf '%-7s %3d s  %s: %s\n' $outcome $((SECONDS - start)) "${*:2}" "$(grep . stage.log | tail -n 1)" |
    tee -a "$out/summary.txt"
}

stage 40 doctor
stage 120 op_table
stage 60 same_seed
stage 60 train_credit
stage 40 both_products
stage 60 sanitizer memcheck
stage 40 sanitizer racecheck
for workload in credit pokec-n; do
  stage 60 step $workload
  stage 90 peer $workload edge-index,csr,tuned
done
# torch.compile is slow to start, so it gets what time is left.
for workload in credit pokec-n; do
  stage 120 peer $workload compiled
done
deadline=$((SECONDS + 10))
for workload in credit pokec-n; do
  stage 5 ratio $workload
done

printf '\nOn %s, in %d s:\n' "$device" $SECONDS
cat "$out/summary.txt"
! grep -qE '^(FAIL|TIMEOUT)' "$out/summary.txt"
