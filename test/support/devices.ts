// The devices on which the table of ops runs.
import { instructionSets } from "../../src/autograd/index.ts";

export const DEVICES = instructionSets().map((instructionSet) => ({
  name: instructionSet,
  options: { instructionSet, threads: 2, guarded: true },
}));
