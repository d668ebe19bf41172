// Starts each peer in a process of its own, with the environment that it needs.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { run, runScript, scratchFolder, threadLimits } from "../support/processes.ts";
import { progress } from "../support/results.ts";
import type { Contest, Times } from "./contest.ts";

const TFJS = join(import.meta.dirname, "../tfjs");
const TFJS_NODE = join(TFJS, "node_modules/@tensorflow/tfjs-node");

export const PLAIN = "plain JavaScript";

export interface PeerResult {
  readonly times: Times;
  /** Which of tfjs's ops served best as a sparse product. */
  readonly sparseProduct?: string;
  readonly missing?: string;
}

interface Peer {
  readonly script: string;
  readonly backend?: string;
  readonly needs?: string;
  readonly env?: NodeJS.ProcessEnv;
}

const tfjs = (backend: string): Peer => ({ script: "tfjs/main.ts", backend, needs: TFJS_NODE });

const tfjsNode = (oneDnn: "0" | "1"): Peer => ({
  ...tfjs("tensorflow"),
  needs: join(TFJS_NODE, "lib/napi-v8/tfjs_binding.node"),
  // This libtensorflow needs a newer C++ library than Node may have loaded.
  env: { TF_ENABLE_ONEDNN_OPTS: oneDnn, LD_PRELOAD: join(TFJS_NODE, "deps/lib/libstdc++.so.6") },
});

const PEERS: Record<string, Peer> = {
  "tfjs cpu": tfjs("cpu"),
  "tfjs wasm": tfjs("wasm"),
  "tfjs-node": tfjsNode("0"),
  "tfjs-node, oneDNN": tfjsNode("1"),
  [PLAIN]: { script: "kernels/plain/main.ts" },
};

export function installTfjs(): void {
  progress("Installing tfjs, unless it is in the cache");
  try {
    run("bash", [join(TFJS, "setup.sh")]);
  } catch (error) {
    console.error(String(error));
  }
}

/** A peer that is not installed is named as missing. One that gives another result than ours ends the run. */
export function timePeers(contest: Contest, threads: number, wanted: (name: string) => boolean) {
  const path = join(scratchFolder(), "contest");
  writeFileSync(path, serialize(contest));
  const results: Record<string, PeerResult> = {};
  for (const [name, { script, backend = "", needs, env }] of Object.entries(PEERS)) {
    if (!wanted(name)) continue;
    progress(name);
    results[name] =
      needs && !existsSync(needs)
        ? { times: {}, missing: "bench/tfjs/setup.sh could not install it" }
        : runScript(script, [path, backend], { ...threadLimits(threads), ...env });
  }
  return results;
}
