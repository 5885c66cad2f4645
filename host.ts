/**
 * Hosting: run a Tickwire server from your own program, and sign admissions to it. The server needs
 * Deno, with `--unstable-net`. Signing runs anywhere.
 *
 * @module
 */
import type { ServerOptions } from "./net/host/server/options.ts";
import { openServer, type Server } from "./net/host/server/server.ts";
import type { Playback } from "./net/record/replay.ts";
import type { PlayReplayOptions } from "./ui/host/play_replay_options.ts";

export type { PlayReplayOptions, Server };
export type {
  DesyncReport,
  InMatch,
  ServerHooks,
  ServerLimits,
  ServerOptions,
  ViolationReport,
} from "./net/host/server/options.ts";
export { openUdp } from "./net/host/udp_transport.ts";
export type { Log, LogEntry, LogFields } from "./net/lobby/log.ts";
export type { MatchResult } from "./net/lobby/store.ts";
export { type Admission, signAdmission } from "./net/lobby/admission.ts";
export type { Desync, Violation, ViolationKind } from "./net/room/listener.ts";

/**
 * Starts a server. It rejects with an error of one line if an option is wrong or a port is in use.
 *
 * ```ts
 * import { defineGame, input } from "@tickwire/tickwire";
 * import { startServer } from "@tickwire/tickwire/host";
 *
 * const game = defineGame({
 *   name: "idle",
 *   version: 1,
 *   maxPlayers: 2,
 *   input: { wave: input.button() },
 *   step() {},
 * });
 * const server = await startServer({
 *   game,
 *   port: 0,
 *   onResult: ({ match, result }) => console.log(match, result),
 *   onViolation: (violation) => violation.count >= 100 && violation.remove("Too many bad inputs."),
 * });
 * await server.stop();
 * ```
 */
export function startServer(options: ServerOptions): Promise<Server> {
  // The bundler is loaded only when it is needed.
  return openServer(options, {
    openSite: async (site) => (await import("./ui/host/page.ts")).createPage(site),
    makeBuild: async (...game) => await (await import("./ui/host/build.ts")).makeBuild(...game),
    listRules: async (url) => await (await import("./ui/host/rules_source.ts")).listRules(url),
  });
}

/**
 * Plays a replay of any release and any version of its game, given by its path or as its bytes. It
 * loads the replay's build, or for a file of release 1 that release's engine. Unlike the `replay`
 * command it runs that code in this process, so name only builds that you trust. It rejects with a
 * `ReplayError` if the code cannot be found. Where a match changed builds, `world` is another object.
 *
 * ```ts no-assert
 * import { playReplay } from "@tickwire/tickwire/host";
 *
 * async function printEvents(path: string) {
 *   const playback = await playReplay(path);
 *   while (playback.step()) console.log(playback.world.tick, playback.events());
 * }
 * ```
 */
export async function playReplay(
  replay: Uint8Array | string | URL,
  options: PlayReplayOptions = {},
): Promise<Playback> {
  return await (await import("./ui/host/play_replay.ts")).playReplay(replay, options);
}
