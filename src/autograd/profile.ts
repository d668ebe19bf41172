// Where the time goes, command by command.
import type { Device } from "./device.ts";

/** The calls of one native command, and their total time. */
export interface ProfileRow {
  command: string;
  calls: number;
  milliseconds: number;
}

/** Times every command on the device until the returned function is called. It gives the slowest first. */
export function startProfile(device: Device): () => ProfileRow[] {
  const rows = new Map<string, ProfileRow>();
  device.listener = (command, _, milliseconds) => {
    const row = rows.get(command) ?? { command, calls: 0, milliseconds: 0 };
    row.calls++;
    row.milliseconds += milliseconds;
    rows.set(command, row);
  };
  return () => {
    device.listener = undefined;
    return [...rows.values()].sort((a, b) => b.milliseconds - a.milliseconds);
  };
}
