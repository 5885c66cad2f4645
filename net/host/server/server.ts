import { rulesOf } from "../../../engine/game/rules.ts";
import type { Log } from "../../lobby/log.ts";
import type { MatchStore } from "../../lobby/store.ts";
import { oneLine } from "../errors.ts";
import { loadGame } from "../load_game.ts";
import { harmless, printLog } from "../log.ts";
import { type Config, configure } from "./config.ts";
import { Hooks } from "./hooks.ts";
import type { ServerOptions } from "./options.ts";
import { RunningServer } from "./running_server.ts";
import type { GameSources } from "./site.ts";
import { staleness } from "./staleness.ts";

/** A running server. */
export interface Server extends AsyncDisposable {
  /** Its TCP port, and its first UDP port. */
  readonly port: number;
  /** Where a program on this machine reaches it, such as `http://127.0.0.1:7777`. */
  readonly url: string;
  /** Resolves once it has stopped. Rejects if it had to stop by itself, because a worker died. */
  readonly stopped: Promise<void>;
  /**
   * Stops it, and frees its ports. With `data`, matches go on when it is started again. In a fleet
   * they move to another server, or else have `drainSeconds` to finish.
   */
  stop(): Promise<void>;
}

/** Starts a server. `sources` is used only for a game that is given by its URL. */
export async function openServer(options: ServerOptions, sources: GameSources): Promise<Server> {
  const source = options.game, log = harmless(options.log ?? printLog("text"));
  const loaded = source instanceof URL ? await loadGame(source.href) : undefined;
  const config = configure(options, loaded?.game ?? rulesOf(source as never), loaded?.module);
  const store = await storeOf(config, log), { game: { name }, gameUrl } = config;
  const running = new RunningServer(config, { log, hooks: new Hooks(options, log), store });
  const { port, localUrl: url } = await running.start({
    openSite: sources.openSite,
    isStale: gameUrl === undefined ? undefined : staleness(gameUrl, sources, log),
  });

  if (store && config.data !== undefined && gameUrl !== undefined) {
    const bundling = new AbortController(), { signal } = bundling;
    running.stopped.catch(() => {}).then(() => bundling.abort());
    store.setBuild(
      sources.makeBuild(gameUrl, { name, signal }).catch((error) => {
        const message = `Replays will name no build, and so will need --game: ${oneLine(error)}`;
        if (!signal.aborted) log({ level: "warn", event: "build-failed", message });
        return undefined;
      }),
    );
  }
  const stop = (): Promise<void> => running.stop();
  return { port, url, stopped: running.stopped, stop, [Symbol.asyncDispose]: stop };
}

async function storeOf(config: Config, log: Log): Promise<MatchStore | undefined> {
  const { data, redis, secret, leaseSeconds } = config;
  if (data === undefined && redis === undefined) return undefined;
  const { openStore } = await import("../journal/open_store.ts");
  return await openStore({ data, redis, secret, leaseMs: leaseSeconds * 1000, log });
}
