# The stages of check.sh, which names one and sets $device and $python. Its last line goes into the summary.
set -euo pipefail

skip() {
  echo "$1"
  exit 77
}

needs_gpu() { [ "$device" = cuda ] || skip "it needs a GPU"; }
needs_data() { [ -d data ] || skip "the bundle was packed without FPROMPT_DATA"; }

train=(node dist/cli/main.js train --device "$device")
bench=(node --import tsx bench/step.ts --device "$device")

doctor() {
  node dist/cli/main.js doctor | tee doctor.txt
  if [ "$device" = cuda ]; then grep 'Default SpMM' doctor.txt; fi
}

op_table() {
  local tests=(--config test/cuda/vitest.config.ts --project gpu)
  [ "$device" = cuda ] || tests=(test/ops/ops.test.ts)
  node node_modules/vitest/vitest.mjs run "${tests[@]}" | tee tests.txt
  grep ' Tests ' tests.txt
}

same_seed() {
  local dataset=synthetic run
  [ ! -d data ] || dataset=credit
  for run in first second; do
    "${train[@]}" --dataset $dataset --pretrain-epochs 50 --epochs 50 --out $run
  done
  cmp {first,second}/predictions.csv
  echo "two runs on $dataset gave the same predictions"
}

train_credit() {
  needs_data
  "${train[@]}" --dataset credit --json >credit.json
  node --input-type=commonjs --eval '
    const { summary, config } = require("./credit.json");
    console.log(`AUC ${summary.auc.mean.toFixed(4)} on ${JSON.stringify(config.computedOn)}`);
    // Far under what the CPU reaches, and far over chance.
    if (!(summary.auc.mean > 0.65)) process.exit(1);'
}

# The op table holds both to the same reference; this times them.
both_products() {
  needs_gpu
  needs_data
  local spmm workload
  for workload in credit pokec-n; do
    for spmm in rowwise cusparse; do
      echo "$workload with $spmm"
      "${bench[@]}" $workload --spmm $spmm --profile | sed "s/^/$workload $spmm /" >>products.txt
    done
  done
  paste --serial products.txt
}

sanitizer() {
  needs_gpu
  compute-sanitizer --tool "$1" --error-exitcode 1 --kernel-name kns=fprompt \
    "${train[@]}" --dataset synthetic --pretrain-epochs 5 --epochs 5 --spmm rowwise
  # Training meets no hub, attention or ridge solve; doctor's checks do.
  compute-sanitizer --tool "$1" --error-exitcode 1 --kernel-name kns=fprompt node dist/cli/main.js doctor
}

step() {
  needs_data
  "${bench[@]}" "$1" | tee "ours-$1.json"
}

peer() {
  needs_data
  local flags=(--variants "$2" --steps 100)
  if [ "$device" = cpu ]; then
    # The other variants take seconds a step there.
    [[ $2 = *tuned ]] || skip "a rehearsal times only the tuned variant"
    flags=(--variants tuned --steps 5)
  fi
  "$python" bench/pyg/peer.py "$1" --device "$device" "${flags[@]}" >peer.json
  tail -n 1 peer.json | tee -a "peer-$1.jsonl"
}

ratio() {
  needs_data
  if [ ! -s "ours-$1.json" ] || [ ! -s "peer-$1.jsonl" ]; then
    echo "a timing is missing"
    exit 1
  fi
  node scripts/gpu-bundle/ratio.mjs "ours-$1.json" "peer-$1.jsonl"
}

"$@"
