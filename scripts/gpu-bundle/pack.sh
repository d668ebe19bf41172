#!/usr/bin/env bash
# Packs into .gpu-bundle/ all that check.sh needs on an offline x86-64 Linux host that has a GPU and no Node.
set -euo pipefail
cd "$(dirname "$0")/../.."
bundle=.gpu-bundle
limit_mib=55

node scripts/build.mjs
source scripts/cuda-headers.sh
node scripts/build-addon.mjs cuda
rm -rf "$bundle"
mkdir "$bundle"
cp scripts/gpu-bundle/check.sh "$bundle"

# Node takes a minute to compress, so its archive is kept.
node_archive="build/node-$(node --version).tar.xz"
if [ ! -f "$node_archive" ]; then
  strip -o build/node "$(node --print process.execPath)"
  tar -C build --remove-files -c node | xz -T0 >"$node_archive.new"
  mv "$node_archive.new" "$node_archive"
fi
cp "$node_archive" "$bundle/node.tar.xz"

unused=(node_modules/{@biomejs,@types,@typescript,typescript,playwright-core,emnapi,@emnapi,bullmq,ioredis}
  'node_modules/lightningcss*' '*-musl' '*.map' '*.d.ts' bench/tfjs)
tar "${unused[@]/#/--exclude=}" -c package.json tsconfig.json vitest.config.ts build/cuda.node dist lib src test bench \
  scripts/gpu-bundle node_modules | xz -T0 -2 >"$bundle/project.tar.xz"

if [ -n "${FPROMPT_DATA:-}" ]; then
  tar -C "$FPROMPT_DATA" --dereference --transform 's,^,data/,' -c credit/credit.csv \
    credit/credit_edges_nifty.txt.gz pokec_n_structure pokec_heads/region_job_2.csv | xz -T0 -2 >"$bundle/data.tar.xz"
else
  echo "FPROMPT_DATA is not set, so the bundle has no data." >&2
fi

size_mib=$(du --summarize --apparent-size --block-size=1M "$bundle" | cut -f1)
echo "$bundle holds $size_mib MiB. On the GPU host, run: bash $bundle/check.sh OUTDIR"
if ((size_mib >= limit_mib)); then
  echo "That is not under the limit of $limit_mib MiB." >&2
  exit 1
fi
