// Looks for nvcc, and for the headers of cuBLAS and cuSPARSE. The libraries are not needed until run time.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** Machine code for each, and PTX with the last, which the driver compiles for later GPUs. */
const ARCHITECTURES = "75-real;80-real;86-real;89-real;90";

/** nvcc may be a link or a wrapper, so it is asked where its toolkit is. @param {string} nvcc */
function toolkitOf(nvcc) {
  const { status, stderr } = spawnSync(nvcc, ["--dryrun", "-E", "-x", "cu", "/dev/null"], {
    encoding: "utf8",
  });
  if (status !== 0) return undefined;
  // Debian's toolkit names no folder, since its headers lie among the system's.
  return { nvcc, include: resolve(/INCLUDES="-I([^"]+)"/.exec(stderr)?.[1] ?? "/usr/include") };
}

/** CMake's variables for a build with CUDA, or why there can be none. @returns {Record<string, string> | string} */
export function findCuda() {
  const {
    FPROMPT_CUDA,
    FPROMPT_CUDA_HEADERS,
    CUDACXX,
    CUDAARCHS,
    CUDA_HOME = "/usr/local/cuda",
  } = process.env;
  if (FPROMPT_CUDA === "off") return "FPROMPT_CUDA was off";
  const candidates = CUDACXX ? [CUDACXX] : ["nvcc", join(CUDA_HOME, "bin", "nvcc")];
  const toolkit = candidates.map(toolkitOf).find(Boolean);
  if (!toolkit) return "nvcc was not found";
  const headers = resolve(FPROMPT_CUDA_HEADERS ?? toolkit.include);
  const missing = ["cublas_v2.h", "cusparse.h"].find((header) => !existsSync(join(headers, header)));
  if (missing) return `nvcc was found but ${missing} was not`;
  return {
    FPROMPT_CUDA_RECIPE: "native/cuda/nvcc.cmake",
    FPROMPT_CUDA_INCLUDE: toolkit.include,
    FPROMPT_LIBRARY_INCLUDE: headers,
    CMAKE_CUDA_COMPILER: toolkit.nvcc,
    CMAKE_CUDA_ARCHITECTURES: CUDAARCHS ?? ARCHITECTURES,
  };
}
