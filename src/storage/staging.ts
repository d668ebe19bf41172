// Replaces files so that a process killed at any moment leaves all the old ones or all the new ones.
//
// A file system swaps one name at a time. So for a moment each output becomes a symbolic link through one
// pointer, which leads to the old files; one rename turns the pointer to the new files; then the links give
// way to the files themselves. Every step but that rename leaves what a reader sees unchanged.

import fs from "node:fs";
import { mkdir, mkdtemp, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { InputError } from "../errors.ts";

export type Content = string | Uint8Array | Iterable<string>;

/** A hidden folder beside the outputs, named for the process that made it. */
const STAGE_NAME = /^\.fprompt-staging-(\d+)-\w{6}$/;

/** What file systems without links (FAT, some network shares) answer. */
const NO_LINKS = ["EPERM", "ENOTSUP", "ENOSYS", "EXDEV"];

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? "";
const throughPointer = (stage: string, name: string) => join(basename(stage), "pointer", name);

function replaceWithLink(stage: string, target: string, path: string): void {
  fs.symlinkSync(target, join(stage, "link"));
  fs.renameSync(join(stage, "link"), path);
}

function switchTogether(folder: string, stage: string, names: readonly string[]): void {
  fs.mkdirSync(join(stage, "old"));
  for (const name of names.filter((name) => fs.existsSync(join(folder, name)))) {
    fs.linkSync(fs.realpathSync(join(folder, name)), join(stage, "old", name));
  }
  replaceWithLink(stage, "old", join(stage, "pointer"));
  for (const name of names) replaceWithLink(stage, throughPointer(stage, name), join(folder, name));
  replaceWithLink(stage, "new", join(stage, "pointer"));
}

function publish(folder: string, stage: string, names: readonly string[]): void {
  try {
    // Windows lets few users make symbolic links, so there the files are replaced one at a time.
    if (names.length > 1 && process.platform !== "win32") switchTogether(folder, stage, names);
  } catch (error) {
    if (!NO_LINKS.includes(codeOf(error))) throw error;
  }
  for (const name of names) fs.renameSync(join(stage, "new", name), join(folder, name));
}

/** Turns any links into a stage back into the files that they lead to, and removes it. */
function dismantle(folder: string, stage: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isSymbolicLink() || fs.readlinkSync(path) !== throughPointer(stage, entry.name)) continue;
    if (fs.existsSync(path)) fs.renameSync(fs.realpathSync(path), path);
    else fs.unlinkSync(path);
  }
  fs.rmSync(stage, { recursive: true, force: true });
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function dismantleAbandonedStages(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const pid = STAGE_NAME.exec(name)?.[1];
    if (!pid || !hasEnded(Number(pid))) continue;
    const stage = join(folder, name);
    // In a shared folder, another user's leftovers are not ours to remove.
    if (fs.statSync(stage, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0))
      dismantle(folder, stage);
  }
}

const FAILURES: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "your disk quota is used up. Free some space",
  EFBIG: "the file would be larger than this system allows. Raise its limit",
  EROFS: "the disk is read-only. Mount it for writing",
  EACCES: "permission is denied. Change its permissions",
  EIO: "the disk failed. Check it",
};

/** The system's own message about a failed write names no path, or that of the hidden stage. */
export const failedAt = (path: string) => (error: unknown) => {
  const cause = FAILURES[codeOf(error)];
  if (!cause) throw error;
  throw new InputError(`Cannot write to ${path}: ${cause}, or choose another place.`, { cause: error });
};

/** Writes files into a folder, made if need be, and touches nothing else in it. */
export function replaceFiles(folder: string, files: Readonly<Record<string, Content>>): Promise<void> {
  const names = Object.keys(files);
  return stageAndPublish(folder, files).catch(failedAt(names.length === 1 ? join(folder, names[0]) : folder));
}

async function stageAndPublish(folder: string, files: Readonly<Record<string, Content>>): Promise<void> {
  await mkdir(folder, { recursive: true });
  dismantleAbandonedStages(folder);
  const stage = await mkdtemp(join(folder, `.fprompt-staging-${process.pid}-`));
  try {
    await mkdir(join(stage, "new"));
    for (const [name, content] of Object.entries(files)) {
      // A file that was made private stays private.
      const mode = (await stat(join(folder, name)).catch(() => undefined))?.mode;
      await writeFile(join(stage, "new", name), content, { mode, flush: true });
    }
    publish(folder, stage, Object.keys(files));
  } finally {
    dismantle(folder, stage);
  }
}
