// What the backend does on machines that lack something.
import { afterEach, expect, test, vi } from "vitest";
import { Device } from "../../src/autograd/device.ts";
import { full, Random, replayable, scope, sum } from "../../src/autograd/index.ts";
import { InputError } from "../../src/errors.ts";
import { SparseMatrix, spmm } from "../../src/sparse/index.ts";
import { runProgram } from "../support/processes.ts";

afterEach(() => vi.unstubAllEnvs());

/** Libraries are loaded once, so each machine needs a process of its own. */
function runNode(machine, ...args) {
  const env = { ...process.env, ...machine };
  return runProgram(process.execPath, ["--import", "tsx", ...args], { env });
}

test.each([
  ["EMULATOR_DRIVER", "0", /^Cannot use CUDA: no NVIDIA driver/],
  ["EMULATOR_DRIVER", "11040", /supports CUDA 11\.4.*Update the driver/],
  ["EMULATOR_GPUS", "0", /sees no GPU.*CUDA_VISIBLE_DEVICES/],
  ["EMULATOR_FREE_MB", "0", /memory is full/],
])("%s=%s is refused with its cause", (name, value, message) => {
  vi.stubEnv(name, value);
  expect(() => new Device({ device: "cuda" })).toThrow(message);
});

test("running out of memory, for a tensor or for scratch, is an error that the device survives", () => {
  const device = new Device({ device: "cuda" });
  scope(() => {
    const ones = full([20_000], 1);
    // Leaves a cached block for the sum's result, so that only its scratch is missing.
    full([], 0).dispose();
    vi.stubEnv("EMULATOR_FREE_MB", "0");
    expect(() => sum(ones)).toThrow(/Out of cuda memory: more was needed/);
    expect(() => full([2 ** 20], 0)).toThrow(InputError);
    vi.unstubAllEnvs();
    expect(sum(ones).item()).toBe(20_000);
  }, device);
});

test("scratch memory is counted, and trimmed", () => {
  const device = new Device({ device: "cuda" });
  scope(() => {
    sum(full([20_000], 1));
    const { liveBytes, reservedBytes } = device.memory();
    expect(reservedBytes).toBeGreaterThan(liveBytes);
  }, device);
  device.trim();
  expect(device.memory()).toEqual({ liveBytes: 0, reservedBytes: 0 });
});

const rowOf = (...columns) =>
  SparseMatrix.from({
    columnCount: 3,
    rowStart: Int32Array.of(0, columns.length),
    columns: Int32Array.from(columns),
  });

test("cuSPARSE prepares a pattern once, and anew when another takes its addresses", () => {
  scope(
    () => {
      const matrix = rowOf(0, 1);
      spmm(matrix, full([3, 1], 1));
      vi.stubEnv("EMULATOR_REFUSE_PREPROCESSING", "1");
      expect(spmm(matrix, full([3, 1], 2)).item()).toBe(4);
      expect(() => spmm(matrix, full([3, 2], 1))).toThrow("cusparseSpMM_preprocess failed");
      vi.unstubAllEnvs();
      matrix.dispose();
      for (const columns of [
        [1, 2],
        [2, 0],
        [0, 1],
        [2, 1],
      ]) {
        expect(scope(() => spmm(rowOf(...columns), full([3, 1], 1)).item())).toBe(2);
      }
    },
    new Device({ device: "cuda", spmm: "cusparse" }),
  );
});

test.each([
  [[1, 1], "cusparseSpMM_preprocess failed"],
  [[0, 1, 2, 0], "cusparseCreateCsr failed"],
])("the emulator refuses a row with the columns %j", (columns, message) => {
  const device = new Device({ device: "cuda", spmm: "cusparse" });
  expect(() => scope(() => spmm(rowOf(...columns), full([3, 1], 1)), device)).toThrow(message);
});

test("a cuSPARSE from another toolkit is refused", () => {
  const { stdout } = runNode({ EMULATOR_CUSPARSE_MINOR: "5" }, "src/cli/main.ts", "doctor");
  expect(stdout).toMatch(/cuSPARSE 12\.5\.0 belongs to another CUDA/);
});

test("a recording is launched as a graph from its second replay on", () => {
  scope(
    () => {
      const random = new Random(1);
      const step = replayable(() => sum(random.uniform([20_000])));
      vi.stubEnv("EMULATOR_REFUSE_GRAPHS", "1");
      for (let call = 0; call < 3; call++) step();
      expect(step).toThrow("cudaGraphLaunch failed");
    },
    new Device({ device: "cuda" }),
  );
});

test("cuSPARSE is the default from the version that is deterministic, and a choice before it", () => {
  expect(new Device({ device: "cuda" }).describe()).toMatchObject({ spmm: "cusparse", deterministic: "yes" });
  const script = `
    import { openDevice } from "./src/autograd/index.ts";
    console.log(JSON.stringify(["auto", "cusparse"].map((spmm) => openDevice({ device: "cuda", spmm }).describe())));`;
  const { stdout } = runNode({ EMULATOR_CUSPARSE_MINOR: "6" }, "--input-type=module", "--eval", script);
  expect(JSON.parse(stdout)).toMatchObject([
    { spmm: "rowwise", deterministic: "yes" },
    { spmm: "cusparse", deterministic: "no", cusparse: "12.6.0" },
  ]);
});

test("doctor checks both sparse products against the CPU", () => {
  const { status, stdout } = runNode({}, "src/cli/main.ts", "doctor");
  expect(stdout).toMatch(/ok +GPU +Emulator/);
  expect(stdout).toMatch(/ok +ridge solve \(rowwise\).*ok +ridge solve \(cusparse\)/s);
  expect(status).toBe(0);
});
