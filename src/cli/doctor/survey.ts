// What this installation can do, and what it lacks.
import {
  addon,
  addonWithCudaIfBuilt,
  type DeviceOptions,
  type Finding,
  openDevice,
  platformName,
} from "../../autograd/index.ts";
import { compareWithCpu } from "./device-check.ts";

export interface Survey {
  readonly cpu: Finding[];
  readonly cuda: Finding[];
  /** The GPU's results against the CPU's. Empty where CUDA cannot run. */
  readonly checks: Finding[];
}

const BUILDS = {
  local: "compiled on this machine",
  prebuilt: "prebuilt for this platform",
  wasm: "WebAssembly, on one thread",
};

function howToGetNative(): string {
  if (process.env.FPROMPT_ADDON) return "Unset FPROMPT_ADDON, which asks for WebAssembly.";
  return process.platform === "win32"
    ? "Run under WSL, where the prebuilt addon for Linux loads."
    : "Install CMake, make and a C++20 compiler, then run: fprompt doctor --rebuild";
}

function buildFindings(): Finding[] {
  const { build, passedOver } = addon();
  const faster = `It is several times faster, and uses every core. ${howToGetNative()}`;
  return [
    { part: "Build", works: true, text: `${BUILDS[build.kind]}: ${build.file}` },
    ...passedOver.map((text) => ({ part: "A build that did not load", works: false, text })),
    ...(build.kind === "wasm" ? [{ part: "Native addon", works: false, text: faster }] : []),
  ];
}

function cpuFindings(): Finding[] {
  const { instructionSet, threads } = openDevice().describe();
  return [
    { part: "Node", works: true, text: `${process.version} on ${platformName()}` },
    ...buildFindings(),
    { part: "Instruction set", works: true, text: instructionSet },
    { part: "Threads", works: true, text: threads },
  ];
}

function checkWith(spmm: NonNullable<DeviceOptions["spmm"]>): Finding[] {
  try {
    return compareWithCpu(openDevice({ device: "cuda", spmm })).map(
      ({ name, passed, difference, repeats }) => ({
        part: `${name} (${spmm})`,
        works: passed,
        text: `differs by ${difference === 0 ? 0 : difference.toExponential(0)}${repeats ? "" : ", and from run to run"}`,
      }),
    );
  } catch (error) {
    return [{ part: spmm, works: false, text: error instanceof Error ? error.message : String(error) }];
  }
}

export function surveyInstallation(): Survey {
  const cpu = cpuFindings();
  const cuda = addonWithCudaIfBuilt().surveyCuda();
  const has = (part: string) => cuda.some((finding) => finding.part === part && finding.works);
  if (!has("GPU") || !has("cuBLAS")) return { cpu, cuda, checks: [] };

  const checks = [...checkWith("rowwise"), ...(has("cuSPARSE") ? checkWith("cusparse") : [])];
  if (checks.some((check) => check.works)) {
    cuda.push({ part: "Default SpMM", works: true, text: openDevice({ device: "cuda" }).describe().spmm });
  }
  return { cpu, cuda, checks };
}
