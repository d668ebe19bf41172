// The pre-trained backbone and the shared adapter, with nothing frozen.
import { defineMethod } from "../training/index.ts";
import { tuningHead } from "./head-tuning.ts";

export const finetune = defineMethod({
  name: "finetune",
  pretrained: true,
  create: (setup) => tuningHead(setup, { frozen: false }),
});
