// What `simulate` takes and gives.
import type { Schema, World } from "../../engine/game/contract.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { FeelSummary } from "../client/feel.ts";
import type { ClientOptions } from "../client/options.ts";
import type { Seated } from "../client/seated.ts";
import type { RunSummary } from "../client/stats.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import type { Network } from "./profiles.ts";

/** How a simulated match starts. */
export interface SimulateOptions {
  /** How many join at the start: 2 by default. */
  readonly players?: number;
  /** Each client's link, in each direction: `lan` by default. */
  readonly network?: Network;
  /** The match, the links and the bots all follow from it: 1 by default. */
  readonly seed?: number;
  /** By default the game's, or else 60. */
  readonly tickRate?: number;
  /** The room's settings. */
  readonly settings?: Settings;
  /** What `world.room.isPrivate` and presence say. False by default. */
  readonly isPrivate?: boolean;
  /** Every client's options. */
  readonly client?: Partial<ClientOptions>;
  /** Whether the game's bot plays each client, as by default. If not, set their input yourself. */
  readonly bots?: boolean;
  /** Whether those bots agree to every rematch. By default a test calls `wantRematch` itself. */
  readonly rematch?: boolean;
  /** How many seats the server's own bots have, as with `--bots`: none by default. */
  readonly serverBots?: number;
}

/** How one more client joins. What is left out is as for the others. */
export interface JoinOptions {
  /** The conditions on its link, in each direction. */
  readonly network?: Network;
  /** Its mode and the like, over those that every client has. */
  readonly client?: Partial<ClientOptions>;
  /** Whether the game's bot plays it. */
  readonly bot?: boolean;
  /** Makes it a slow device: each step takes this long, in which it hears and sends nothing. */
  readonly stepCostMs?: number;
  /** Whether it only watches. */
  readonly spectate?: boolean;
  /** The player's id: `player-0` and so on by default. One who has a seat takes it over. */
  readonly id?: string;
  /** The player's name: `Player 1` and so on by default. */
  readonly name?: string;
  /** The data of its admission. */
  readonly data?: string;
  /** The team that the player would like. */
  readonly team?: string;
  /** Up to three more players on the same connection. Their ids are the first's, a `+` and a number. */
  readonly locals?: readonly { readonly name?: string; readonly team?: string }[];
}

/** A match in virtual time, and any rematches after it. A client is named by its index in `clients`. */
export interface SimulatedMatch<T extends Schema = Schema> {
  /** The virtual time. */
  readonly nowMs: number;
  /** The server's world, in the room's newest match. */
  readonly world: World<T>;
  /** Every client that has joined, in order. */
  readonly clients: readonly Seated<T>[];
  /** What the game's `result` gave on the tick that finished that match. */
  readonly result: unknown;
  /** How each of the room's matches ended, oldest first: the last 1,000. */
  readonly outcomes: readonly MatchOutcome[];
  /** Plays for `seconds`, or `until` that holds, and returns whether it did. Throws if `step` does. */
  run(options: { seconds: number; until?: () => boolean }): boolean;
  /** Adds a client, which joins as time runs. It waits for a full room, and is refused by a locked one. */
  join(options?: JoinOptions): Seated<T>;
  /** Kills a client's link for a while, from now. */
  cut(index: number, options: { seconds: number }): void;
  /** Stops a client's process for a while, as a hidden tab does. */
  pause(index: number, options: { seconds: number }): void;
  /** Changes a client's link. */
  setNetwork(index: number, network: Network): void;
  /** Changes how long each of a client's steps takes, as when a phone grows hot. */
  setStepCost(index: number, stepCostMs: number): void;
  /** Leaves what came before out of the report's rates and means. */
  startMeasuring(): void;
  /** The players' figures, as the bots report them. */
  report(): RunSummary & FeelSummary;
  /** The bytes of a `.replay` file of the newest match so far, also after `step` has thrown. */
  replay(): Uint8Array;
}
