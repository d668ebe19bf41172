// What this installation can do, and what it lacks.
import { addon, type DeviceOptions, type Finding, openDevice } from "../../autograd/index.ts";
import { compareWithCpu } from "./device-check.ts";

export interface Survey {
  readonly cpu: Finding[];
  readonly cuda: Finding[];
  /** The GPU's results against the CPU's. Empty where CUDA cannot run. */
  readonly checks: Finding[];
}

function cpuFindings(): Finding[] {
  const { instructionSet, threads } = openDevice().describe();
  return [
    { part: "Node", works: true, text: `${process.version} on ${process.platform} ${process.arch}` },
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
  const cuda = addon().surveyCuda();
  const has = (part: string) => cuda.some((finding) => finding.part === part && finding.works);
  if (!has("GPU") || !has("cuBLAS")) return { cpu, cuda, checks: [] };

  const checks = [...checkWith("rowwise"), ...(has("cuSPARSE") ? checkWith("cusparse") : [])];
  if (checks.some((check) => check.works)) {
    cuda.push({ part: "Default SpMM", works: true, text: openDevice({ device: "cuda" }).describe().spmm });
  }
  return { cpu, cuda, checks };
}
