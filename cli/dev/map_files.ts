import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { StyledData } from "../../engine/game/styled_data.ts";
import { oneLine } from "../../net/host/errors.ts";
import type { Log } from "../../net/lobby/log.ts";
import type { Mistake } from "../../ui/dev/status.ts";
import { shown } from "../map/entry.ts";
import { Files } from "../map/files.ts";
import { sourceNamedIn } from "../map/module_text.ts";
import { writeModule } from "../map/write_module.ts";
import { Watcher } from "./watcher.ts";

/** What is known of one map's module. */
interface Followed {
  readonly mapPath: string;
  readonly watcher: Watcher;
  mistake?: Mistake;
  warning?: string;
  /** The map as JSON, once it has been imported, and whether the rules had left it out of `data`. */
  json?: string;
  wasLeftOut?: boolean;
}

/** Keeps the modules of a game's maps up to date with what Tiled saves. */
export class MapFiles {
  readonly #log: Log;
  /** By the module's URL. */
  #followed = new Map<string, Followed>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** Why one of them could not be imported. */
  get mistake(): Mistake | undefined {
    return [...this.#followed.values()].find(({ mistake }) => mistake)?.mistake;
  }

  /** Follows those of a game's files that are maps' modules. Each names its map in its first line. */
  async follow(urls: Iterable<string>): Promise<void> {
    const followed = new Map<string, Followed>();
    for (const url of [...urls].filter((url) => /\.m?[jt]s$/.test(url))) {
      const path = fileURLToPath(url);
      const named = sourceNamedIn(await Deno.readTextFile(path).catch(() => ""));
      if (named === undefined) continue;
      const mapPath = resolve(dirname(path), named), known = this.#followed.get(url);
      const map = known?.mapPath === mapPath ? known : { mapPath, watcher: new Watcher() };
      if (map !== known) map.watcher.watch([pathToFileURL(mapPath).href]);
      followed.set(url, map);
    }
    this.#followed = followed;
  }

  /** Imports each map that is new or has been saved. True if a module or a mistake has changed. */
  async update(): Promise<boolean> {
    let hasChanged = false;
    for (const [url, map] of this.#followed) {
      if ((await map.watcher.changes()).length === 0) continue;
      const files = new Files(), { mistake } = map;
      try {
        const written = await writeModule(map.mapPath, fileURLToPath(url), files);
        const message = written.warning;
        if (message && message !== map.warning) this.#log({ level: "warn", event: "map", message });
        Object.assign(map, {
          mistake: undefined,
          warning: message,
          json: JSON.stringify(written.source),
        });
        hasChanged ||= written.hasChanged;
      } catch (error) {
        map.mistake = { message: oneLine(error) };
      }
      hasChanged ||= map.mistake?.message !== mistake?.message;
      map.watcher.watch(Array.from(files.paths, (path) => pathToFileURL(path).href));
    }
    return hasChanged;
  }

  /** Warns, once, of each map among the rules' `inputs` that is not in their `data`. */
  checkData(data: unknown, inputs: readonly string[]): void {
    const counted = mapsIn(data).map((map) => JSON.stringify(map));
    for (const [url, map] of this.#followed) {
      const isLeftOut = inputs.includes(url) && !!map.json && !counted.includes(map.json);
      const message = `The rules import ${shown(fileURLToPath(url))}, which is not in the game's ` +
        "data, so a client with another level may be let in, and desync. Add data: { map }.";
      if (isLeftOut && !map.wasLeftOut) this.#log({ level: "warn", event: "map", message });
      map.wasLeftOut = isLeftOut;
    }
  }
}

function mapsIn(data: unknown): StyledData[] {
  if (data instanceof StyledData) return [data];
  return typeof data === "object" && data ? Object.values(data).flatMap(mapsIn) : [];
}
