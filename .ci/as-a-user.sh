# To be sourced: what .ci/package and .ci/platforms do with an installed package, in a folder that they then remove.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
chmod 755 "$work"
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
unset FPROMPT_ADDON
export FPROMPT_CUDA=off npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
toolchains=${FPROMPT_TOOLCHAINS:-$root/.toolchains}

step() { echo "$(basename "$0"): $1 (${SECONDS}s)"; }

fail() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}

pack() { tarball=$work/$(cd "$root" && npm pack --silent --pack-destination "$work" | tail -1); }

# conda NAME ARGUMENTS: installs into $toolchains/NAME.
conda() {
  [ -d "$toolchains/$1" ] || micromamba create --quiet --yes --prefix "$toolchains/$1" --channel conda-forge "${@:2}"
}

# project NAME COMMAND: enters a new project that the command installs fprompt in, with the example's synthetic files.
project() {
  mkdir "$work/$1"
  cd "$work/$1"
  echo '{ "private": true, "type": "module" }' >package.json
  "${@:2}" >/dev/null
  node node_modules/fprompt/examples/lending-data.mjs >/dev/null
}

# Prints a PATH that holds the given programs and nothing else.
only() {
  local bin
  bin=$(mktemp -d "$work/bin.XXXX")
  chmod 755 "$bin"
  for program in "$@"; do ln -s "$(command -v "$program")" "$bin/"; done
  echo "$bin"
}

# The Node under test, with no compiler in reach. .ci/platforms puts emulated ones in its place.
node_path=$(only node)
bare_node() { PATH=$node_path node "$@"; }
fprompt() { bare_node node_modules/fprompt/dist/cli/main.js "$@"; }

# The README's first example, checked against the shipped types.
run_example() {
  awk '/^```ts$/ { inside = 1; next } inside && /^```/ { exit } inside' node_modules/fprompt/README.md >example.ts
  grep -q 'from "fprompt"' example.ts || fail "the README's first ts block does not import fprompt"
  for part in autograd sparse nn; do echo "export * as $part from \"fprompt/$part\";"; done >engine.ts
  "$root/node_modules/.bin/tsc" --strict --target es2023 --module nodenext \
    --types node --typeRoots "$root/node_modules/@types" example.ts engine.ts
  bare_node example.js
  bare_node engine.js
}

# Runs a command, and shows what it said only if it fails.
quietly() {
  "$@" >"$work/output" 2>&1 || fail "$* failed: $(cat "$work/output")"
}

# journey DEVICE BUILD: trains, predicts and audits into the folder DEVICE. The result must name that build.
journey() {
  local roles=(--id user_id --label repaid --sensitive gender) files=(--nodes people.csv --edges links.csv)
  rm -rf "$1"
  quietly fprompt train "${files[@]}" "${roles[@]}" --pretrain-epochs 20 --epochs 50 --device "$1" --out "$1"
  grep -Eq "\"build\": ?\"$2\"" "$1/result.json" || fail "training on $1 did not use the $2 build"
  quietly fprompt predict --model "$1/model.safetensors" "${files[@]}" --device "$1" --out "$1/scores.csv"
  node "$root/.ci/same-scores.mjs" 0 "$1/predictions.csv" "$1/scores.csv"
  quietly fprompt audit "$1/predictions.csv" --nodes people.csv "${roles[@]}" --out "$1/audit"
  for report in "$1/report.html" "$1"/audit/*.html; do grep -q '<svg' "$report" || fail "$report has no chart"; done
}

# rescore FOLDER DEVICE: the model that a journey left in the folder scores alike here.
rescore() {
  quietly fprompt predict --model "$1/model.safetensors" --nodes people.csv --edges links.csv --device "$2" \
    --out rescored.csv
  node "$root/.ci/same-scores.mjs" 1e-5 "$1/scores.csv" rescored.csv
}
