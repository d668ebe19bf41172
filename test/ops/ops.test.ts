import { describe, expect, test } from "vitest";
import { addon } from "../../src/autograd/addon.ts";
import { openDevice, startProfile } from "../../src/autograd/index.ts";
import { DEVICES } from "../support/devices.ts";
import { checkCase } from "./check.ts";
import { CASES } from "./table.ts";

describe.each(DEVICES)("on $name", ({ options }) => {
  const device = openDevice(options);
  const commandsRun = startProfile(device);
  const toRun = new Set(CASES);

  test.each(CASES)("$name", (opCase) => {
    toRun.delete(opCase);
    checkCase(opCase, device);
    expect(device.memory().liveBytes).toBe(0);
  });

  test("the table has run every command and formula", () => {
    for (const opCase of toRun) checkCase(opCase, device);
    const { commands, formulas } = addon();
    const everything = [...commands.filter((command) => command !== "Map"), ...formulas];
    expect(
      commandsRun()
        .map((row) => row.command)
        .sort(),
    ).toEqual(everything.sort());
  });
});
