// The pre-trained backbone and the shared adapter, with nothing frozen.
import { defineMethod } from "../training/index.ts";
import { adapted } from "./adapted.ts";

export const finetune = defineMethod({
  name: "finetune",
  pretrained: true,
  create: (setup) => adapted(setup, { frozen: false }),
});
