#!/usr/bin/env bash
# Installs the three tfjs backends once, in the user's cache, and links this checkout to them.
# tfjs-node is compiled against conda-forge's libtensorflow, which takes Linux, micromamba and a C++ compiler.
set -euo pipefail
cd "$(dirname "$0")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/fprompt-bench
packages=$cache/tfjs-$(cksum <package-lock.json | cut -d ' ' -f 1)
tensorflow=$cache/libtensorflow

if [ ! -e "$packages/node_modules/.package-lock.json" ]; then
  mkdir -p "$packages"
  cp package.json package-lock.json "$packages"
  (cd "$packages" && npm ci --ignore-scripts)
fi
rm -rf node_modules
ln -s "$packages/node_modules" node_modules

cd "$packages/node_modules/@tensorflow/tfjs-node"
[ ! -e lib/napi-v8/tfjs_binding.node ] || exit 0
[ -e "$tensorflow/lib/libtensorflow.so" ] ||
  micromamba create --yes --prefix "$tensorflow" --channel conda-forge 'libtensorflow=2.19.1=cpu*'
mkdir -p deps
ln -sf "$tensorflow/include" "$tensorflow/lib" deps/
# Node's headers are installed beside its program.
../../.bin/node-gyp rebuild --nodedir="$(node -p 'path.join(process.execPath, "../..")')" -- \
  -Dmodule_name=tfjs_binding -Dmodule_path="$PWD/lib/napi-v8" -Dnapi_build_version=8
