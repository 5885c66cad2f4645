// A process keeps a module as it first loaded it, whatever becomes of the file. So what is read
// from the disk later is the running code only if it has not been touched since then.

interface FirstLoad {
  readonly atMs: number;
  /** Which file the game's path led to. A deploy may put another folder, of older files, there. */
  readonly inode: number | null | undefined;
}

const CLOCK_SLACK_MS = 1000;

const firstLoads = new Map<string, FirstLoad>();

/** Call it just before a game's module is imported. */
export async function noteLoad(gameUrl: string): Promise<void> {
  const inode = (await stat(gameUrl))?.ino;
  // A file that was written earlier in this millisecond is not a later edit.
  const atMs = Date.now() + 1;
  if (!firstLoads.has(gameUrl)) firstLoads.set(gameUrl, { atMs, inode });
}

/** Whether a module is untouched since the game that imports it was loaded, or the process began. */
export async function isAsLoaded(url: string, gameUrl?: string): Promise<boolean> {
  if (!url.startsWith("file:")) return true;
  const info = await stat(url), load = firstLoads.get(gameUrl ?? "");
  if (!info || (url === gameUrl && load && info.ino !== load.inode)) return false;
  // A copy or an archive can set mtime back, and Deno gives ctime in whole seconds only.
  const timesMs = [info.ctime, info.mtime].map((time) => time?.getTime() ?? 0);
  const loadedMs = load?.atMs ?? performance.timeOrigin;
  // A time that has not come yet is from another machine's clock, and tells nothing.
  return timesMs.every((ms) => ms < loadedMs || ms > Date.now() + CLOCK_SLACK_MS);
}

function stat(url: string): Promise<Deno.FileInfo | undefined> {
  return Deno.stat(new URL(url)).catch(() => undefined);
}
