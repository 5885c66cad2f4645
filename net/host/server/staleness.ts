import { fileURLToPath } from "node:url";
import { within } from "../../lobby/clock.ts";
import type { IsStale } from "../../lobby/joins.ts";
import type { Log } from "../../lobby/log.ts";
import { isAsLoaded } from "../first_load.ts";
import { systemClock } from "../system_clock.ts";
import type { GameSources } from "./site.ts";

/** Strangers cause these looks at the disk, so they are rationed. */
const RECHECK_MS = 250;
/** A newcomer waits six seconds for its answer. */
const PATIENCE_MS = 4000;

/**
 * Tells whether a game's rules have been edited since this process loaded them, and logs the first
 * edit that it finds. It does nothing until it is asked.
 */
export function staleness(gameUrl: string, sources: GameSources, log: Log): IsStale {
  let modules: Promise<readonly string[]> | undefined;
  let answer: Promise<boolean | undefined> | undefined, askAtMs = 0, isStale = false;

  async function isEdited(url: string): Promise<boolean> {
    if (await isAsLoaded(url, gameUrl)) return false;
    const message = `${fileURLToPath(url)} has changed since the server started. ` +
      `Restart the server, or run it with \`deno run dev\`.`;
    log({ level: "warn", event: "game-changed", message });
    return true;
  }

  async function look(): Promise<boolean> {
    // The game's own module needs no bundler, and is the one that is edited most.
    if (await isEdited(gameUrl)) return isStale = true;
    for (const url of await (modules ??= sources.listRules(gameUrl))) {
      if (await isEdited(url)) return isStale = true;
    }
    return false;
  }

  return () => {
    if (!isStale && systemClock.now() >= askAtMs) {
      askAtMs = Infinity;
      answer = look().catch(() => undefined).finally(() =>
        askAtMs = systemClock.now() + RECHECK_MS
      );
    }
    return within(systemClock, PATIENCE_MS, answer!);
  };
}
