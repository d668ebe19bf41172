// Adam makes a full step of any gradient, even of the rounding error that stands for an exact 0, as before a
// batch norm. A larger epsilon keeps such steps small, so that two devices' runs can be compared closely.
import { Device } from "../../src/autograd/device.ts";

const EPSILON = 1e-4;
const EPSILON_POSITION = 5;

const { run } = Device.prototype;
Device.prototype.run = function (command, ...args) {
  run.call(this, command, ...(command === "Adam" ? args.with(EPSILON_POSITION, EPSILON) : args));
};
