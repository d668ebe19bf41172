// Makes build/emulated.node. It needs NVIDIA's headers, and does not run nvcc's compiler.
import { compile, fail } from "../../../scripts/compile.mjs";
import { findCuda } from "../../../scripts/find-cuda.mjs";

const found = findCuda();
if (typeof found === "string") fail(`the emulator needs the CUDA Toolkit, and ${found}.`);
const failure = await compile("emulated", {
  FPROMPT_CUDA_RECIPE: "test/cuda/emulator/emulator.cmake",
  FPROMPT_CUDA_INCLUDE: found.FPROMPT_CUDA_INCLUDE,
  FPROMPT_LIBRARY_INCLUDE: found.FPROMPT_LIBRARY_INCLUDE,
});
if (failure !== undefined) fail(`the emulated addon did not compile.\n${failure}`);
