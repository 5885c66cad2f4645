import type { Game } from "../../../engine/game/contract.ts";
import type { Build } from "../../record/build.ts";
import type { Log } from "../../lobby/log.ts";

/** The game that a site is for. */
export interface SiteOptions {
  readonly game: Game;
  /** The URL of the module whose default export is the game. */
  readonly gameUrl: string;
  readonly log: Log;
  /** The bytes of a build that the server holds. */
  readonly readBuild?: (hash: string) => Promise<Uint8Array | undefined>;
}

/**
 * What a server shows to browsers, and knows nothing more of. It sees each GET and HEAD but those
 * of the server's own routes, and gives `undefined` for a path that it does not have.
 */
export type Site = (request: Request) => Promise<Response | undefined>;

/** Called at the first request for a page, so that a server without visitors loads no bundler. */
export type OpenSite = (options: SiteOptions) => Promise<Site>;

/** What a build is made with, besides its game's module. */
export interface BuildOptions {
  /** The game's name. */
  readonly name: string;
  /** The author's modules as they were loaded. Without this, they must be untouched since then. */
  readonly digests?: ReadonlyMap<string, string>;
  /** Gives the work up. */
  readonly signal?: AbortSignal;
}

/** All that a server does with its game's files. It takes a bundler, so the server is handed it. */
export interface GameSources {
  readonly openSite: OpenSite;
  /** Bundles the game that was loaded from `gameUrl`, off the thread that ticks. */
  makeBuild(gameUrl: string, options: BuildOptions): Promise<Build>;
  /** The URL of each of the author's modules that the rules are made of. */
  listRules(gameUrl: string): Promise<readonly string[]>;
}
