// The frozen backbone with the shared adapter: FPrompt's unmitigated twin.
import { defineMethod } from "../training/index.ts";
import { adapted } from "./adapted.ts";

export const adapter = defineMethod({
  name: "adapter",
  pretrained: true,
  create: (setup) => adapted(setup, { frozen: true }),
});
