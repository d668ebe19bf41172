// The frozen backbone with the shared adapter: FPrompt's unmitigated twin.
import { defineMethod } from "../training/index.ts";
import { tuningHead } from "./head-tuning.ts";

export const adapter = defineMethod({
  name: "adapter",
  pretrained: true,
  create: (setup) => tuningHead(setup, { frozen: true }),
});
