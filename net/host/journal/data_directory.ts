import { join } from "node:path";
import { oneLine } from "../errors.ts";

const KEY_BYTES = 32;
/** What a file's name ends in until it is whole. */
const DRAFT = ".draft";

/**
 * The directory of `--data`, locked for one server:
 *
 * - `ID.replay` is a match;
 * - `live/ID` marks one that has to be restored, or whose result has to be reported, so that a
 *   start reads those few and not every replay ever kept;
 * - `resume.key` signs resume tokens, and so is in no replay;
 * - `lock` is held by the system for as long as the process lives.
 */
export class DataDirectory {
  readonly path: string;
  readonly #lock: Deno.FsFile;

  private constructor(path: string, lock: Deno.FsFile) {
    this.path = path;
    this.#lock = lock;
  }

  /** Makes it if need be, and locks it. Throws an error of one line if that fails. */
  static async open(path: string): Promise<DataDirectory> {
    let lock: Deno.FsFile | undefined;
    try {
      await Deno.mkdir(join(path, "live"), { recursive: true });
      lock = await Deno.open(join(path, "lock"), { create: true, write: true });
      if (await lock.tryLock(true)) return new DataDirectory(path, lock);
    } catch (error) {
      lock?.close();
      throw new Error(`Cannot keep matches in ${path}: ${reasonOf(error)}. Choose another --data.`);
    }
    lock.close();
    throw new Error(`Another server is using ${path}. Stop it, or choose another --data.`);
  }

  replayPath(match: string): string {
    return join(this.path, `${match}.replay`);
  }

  /** The directory's own key, made at the first call. */
  async resumeKey(): Promise<Uint8Array> {
    const path = join(this.path, "resume.key");
    try {
      const stored = await Deno.readFile(path).catch(unlessMissing);
      if (stored?.length === KEY_BYTES) return stored;
      if (stored) throw new Error("it is damaged. Delete it, at the cost of every resume token");
      const key = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
      await Deno.writeFile(path + DRAFT, key, { mode: 0o600 });
      await syncFile(path + DRAFT);
      await Deno.rename(path + DRAFT, path);
      await syncDirectory(this.path);
      return key;
    } catch (error) {
      throw new Error(`Cannot use the key ${path}: ${reasonOf(error)}.`);
    }
  }

  /** The matches that are marked live, oldest first. It clears away what a crash left half made. */
  async liveMatches(): Promise<string[]> {
    const matches: string[] = [];
    for (const { name } of await Array.fromAsync(Deno.readDir(this.#livePath("")))) {
      const replay = await Deno.stat(this.replayPath(name)).catch(unlessMissing);
      if (replay) matches.push(name);
      else await Deno.remove(this.#livePath(name)).catch(() => {});
    }
    return matches.sort();
  }

  /** Makes a live match's file. It appears with all of `head` or not at all, and replaces none. */
  async createReplay(match: string, head: Uint8Array): Promise<void> {
    const draft = this.#livePath(match + DRAFT), path = this.replayPath(match);
    await Deno.writeFile(draft, head);
    await Deno.writeFile(this.#livePath(match), new Uint8Array(0));
    if (await Deno.lstat(path).catch(unlessMissing)) await this.#moveAside(match);
    await Deno.rename(draft, path);
  }

  /** Makes a match's file, its name and its mark outlast a power cut. */
  async sync(match: string): Promise<void> {
    await syncFile(this.replayPath(match));
    await Promise.all([syncDirectory(this.path), syncDirectory(this.#livePath(""))]);
  }

  /** Takes the mark from a match that needs nothing more. */
  async retire(match: string): Promise<void> {
    await Deno.remove(this.#livePath(match)).catch(unlessMissing);
  }

  /** Renames the file of a match that goes on elsewhere, so that it has only one `.replay`. */
  async setAside(match: string): Promise<void> {
    await this.#moveAside(match).catch(unlessMissing);
    await this.retire(match);
  }

  /** Gives up the lock. */
  close(): void {
    this.#lock.close();
  }

  #moveAside(match: string): Promise<void> {
    return Deno.rename(this.replayPath(match), join(this.path, `${match}.${Date.now()}.part`));
  }

  #livePath(name: string): string {
    return join(this.path, "live", name);
  }
}

/** Why a file operation failed, without the error number and the path that Deno adds. */
export function reasonOf(error: unknown): string {
  return oneLine(error).replace(/ \(os error \d+\).*/, "").replace(/\.$/, "");
}

/** It has a handle of its own, so that a slow disk does not hold up the writes that follow. */
export async function syncFile(path: string): Promise<void> {
  using file = await Deno.open(path, { write: true });
  await file.syncData();
}

async function syncDirectory(path: string): Promise<void> {
  // Windows cannot open a directory, and has no need to.
  if (Deno.build.os === "windows") return;
  using directory = await Deno.open(path);
  await directory.sync();
}

function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Deno.errors.NotFound)) throw error;
}
