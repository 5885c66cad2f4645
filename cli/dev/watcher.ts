import { setTimeout as sleep } from "node:timers/promises";

/** An editor may empty a file before it writes it, or save several. */
const SETTLE_MS = 25;
/** Something may be writing for ever. */
const MAX_SETTLES = 12;

/**
 * Tells when any of some files has changed. It asks for their times, since events get lost when an
 * editor saves by renaming, and on network and container mounts.
 */
export class Watcher {
  /** How each was before it was last read; `undefined` if it was first seen by that reading. */
  #stamps = new Map<string, string | undefined>();

  /** Watches these URLs from here on. One that is new counts as changed: it may have, since. */
  watch(urls: Iterable<string>): void {
    this.#stamps = new Map(Array.from(urls, (url) => [url, this.#stamps.get(url)]));
  }

  /** The files that have changed since the last call, once they have stopped changing. */
  async changes(): Promise<{ url: string; isNew: boolean }[]> {
    const before = this.#stamps;
    let now = await this.#look();
    if (differing(before, now).length === 0) return [];
    for (
      let last = before, tries = 0;
      differing(last, now).length > 0 && tries < MAX_SETTLES;
      tries++
    ) {
      await sleep(SETTLE_MS);
      [last, now] = [now, await this.#look()];
    }
    this.#stamps = now;
    return differing(before, now).map((url) => ({ url, isNew: before.get(url) === undefined }));
  }

  async #look(): Promise<Map<string, string | undefined>> {
    const stamps = Array.from(this.#stamps.keys(), async (url) => {
      const info = await Deno.stat(new URL(url)).catch(() => undefined);
      const times = [info?.mtime, info?.ctime].map((time) => time?.getTime());
      return [url, `${info?.ino} ${info?.size} ${times}`] as const;
    });
    return new Map(await Promise.all(stamps));
  }
}

function differing(a: Map<string, unknown>, b: Map<string, unknown>): string[] {
  return [...b.keys()].filter((url) => a.get(url) !== b.get(url));
}
