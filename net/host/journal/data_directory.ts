import { dirname, join } from "node:path";
import type { Disk, OpenFile } from "../../lobby/matches/disk.ts";
import { reasonOf } from "../../protocol/one_line.ts";
import { type Build, BUILD_HASH } from "../../record/build.ts";
import { checkedBuild } from "./checked_build.ts";

const KEY_BYTES = 32;
/** What a file's name ends in until it is whole. */
const DRAFT = ".draft";
/** What the name of a seal ends in. */
const SEAL = ".ended";
/** More than the start of most matches, and than what a full disk has left in a block. */
const PROBE_BYTES = 64 * 1024;

/**
 * The directory of `--data`, locked for one server:
 *
 * - `ID.replay` is a match;
 * - `live/ID` marks it as live, and so does `live/ID.ended`, which seals it;
 * - `builds/HASH.js` is a build;
 * - `census.json` is what a fleet's server last knew of the others;
 * - `resume.key` signs resume tokens, and so is in no replay;
 * - `lock` is held by the system for as long as the process lives.
 */
export class DataDirectory implements Disk {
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
      await writeWhole(path, key, 0o600);
      return key;
    } catch (error) {
      throw new Error(`Cannot use the key ${path}: ${reasonOf(error)}.`);
    }
  }

  /** It clears away what a crash left half made. */
  async liveMatches(): Promise<string[]> {
    const matches = new Set<string>();
    for (const { name } of await Array.fromAsync(Deno.readDir(this.#livePath("")))) {
      const match = name.endsWith(SEAL) ? name.slice(0, -SEAL.length) : name;
      const replay = await Deno.stat(this.replayPath(match)).catch(unlessMissing);
      if (replay) matches.add(match);
      else await Deno.remove(this.#livePath(name)).catch(() => {});
    }
    return [...matches].sort();
  }

  readReplay(match: string): Promise<Uint8Array | undefined> {
    return Deno.readFile(this.replayPath(match)).catch(unlessMissing);
  }

  async createReplay(match: string, head: Uint8Array, isSealed = false): Promise<void> {
    const draft = this.#livePath(match + DRAFT), path = this.replayPath(match);
    await Deno.writeFile(draft, head);
    await syncFile(draft);
    await Deno.writeFile(this.#livePath(match), new Uint8Array(0));
    if (await Deno.lstat(path).catch(unlessMissing)) await this.#moveAside(match);
    await (isSealed ? this.seal(match) : this.#unseal(match));
    await Deno.rename(draft, path);
  }

  openReplay(match: string): Promise<OpenFile> {
    return Deno.open(this.replayPath(match), { append: true });
  }

  truncateReplay(match: string, length: number): Promise<void> {
    return Deno.truncate(this.replayPath(match), length);
  }

  syncBytes(match: string): Promise<void> {
    return syncFile(this.replayPath(match));
  }

  async sync(match: string): Promise<void> {
    await this.syncBytes(match);
    await Promise.all([syncDirectory(this.path), syncDirectory(this.#livePath(""))]);
  }

  async seal(match: string): Promise<void> {
    const mark = this.#livePath(match);
    // A disk that has no place even for an empty file can still rename one, or else remove it.
    await Deno.writeFile(mark + SEAL, new Uint8Array(0))
      .catch(() => Deno.rename(mark, mark + SEAL))
      .catch(() => Deno.remove(mark).catch(unlessMissing));
    await syncDirectory(this.#livePath(""));
  }

  async isSealed(match: string): Promise<boolean> {
    return await Deno.lstat(this.#livePath(match + SEAL)).catch(unlessMissing) !== undefined;
  }

  async probe(): Promise<void> {
    const path = join(this.path, "probe");
    try {
      // Random, as a file system may find space for zeros where there is none.
      await Deno.writeFile(path, crypto.getRandomValues(new Uint8Array(PROBE_BYTES)));
    } finally {
      await Deno.remove(path).catch(() => {});
    }
  }

  async retire(match: string): Promise<void> {
    await Deno.remove(this.#livePath(match)).catch(unlessMissing);
    // A power cut must not bring the mark back without its seal.
    if (!await this.isSealed(match)) return;
    await syncDirectory(this.#livePath(""));
    await this.#unseal(match);
  }

  async setAside(match: string): Promise<void> {
    await this.#moveAside(match).catch(unlessMissing);
    await this.retire(match);
  }

  async writeBuild({ hash, bytes }: Build): Promise<void> {
    if (await this.readBuild(hash).catch(() => undefined)) return;
    await Deno.mkdir(join(this.path, "builds"), { recursive: true });
    await writeWhole(this.#buildPath(hash), bytes);
    await syncDirectory(this.path);
  }

  async readBuild(hash: string): Promise<Build | undefined> {
    if (!BUILD_HASH.test(hash)) return undefined;
    return await checkedBuild(
      hash,
      await Deno.readFile(this.#buildPath(hash)).catch(unlessMissing),
    );
  }

  readCensus(): Promise<string | undefined> {
    return Deno.readTextFile(this.#censusPath).catch(unlessMissing);
  }

  writeCensus(text: string): Promise<void> {
    return writeWhole(this.#censusPath, new TextEncoder().encode(text));
  }

  async voidCensus(): Promise<void> {
    await Deno.writeFile(this.#censusPath, new Uint8Array(0));
    await syncFile(this.#censusPath);
  }

  close(): void {
    this.#lock.close();
  }

  async #unseal(match: string): Promise<void> {
    await Deno.remove(this.#livePath(match + SEAL)).catch(unlessMissing);
  }

  #moveAside(match: string): Promise<void> {
    return Deno.rename(this.replayPath(match), join(this.path, `${match}.${Date.now()}.part`));
  }

  get #censusPath(): string {
    return join(this.path, "census.json");
  }

  #buildPath(hash: string): string {
    return join(this.path, "builds", `${hash}.js`);
  }

  #livePath(name: string): string {
    return join(this.path, "live", name);
  }
}

/** The file appears with all of its bytes or not at all, and outlasts a power cut. */
async function writeWhole(path: string, bytes: Uint8Array, mode?: number): Promise<void> {
  await Deno.writeFile(path + DRAFT, bytes, { mode });
  await syncFile(path + DRAFT);
  await Deno.rename(path + DRAFT, path);
  await syncDirectory(dirname(path));
}

/** It has a handle of its own, so that a slow disk does not hold up the writes that follow. */
async function syncFile(path: string): Promise<void> {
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
