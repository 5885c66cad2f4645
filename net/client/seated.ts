import type { CommandData, CommandType } from "../../engine/game/schema.ts";
import type { Game, Schema, World } from "../../engine/game/contract.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import type { ClientNotices, ClientStatus, Closed } from "./notices.ts";
import type { ClientOptions } from "./options.ts";
import type { ClientTotals, Download, NetworkStats } from "./stats.ts";

/** What a renderer draws from: two worlds, and how far to go from the first to the second. */
export interface Shown<T extends Schema = Schema> {
  /** The world to show, once there is one. Read it on each frame, and never change it. */
  readonly world: World<T> | undefined;
  /** The world one tick before `world`, to interpolate from. */
  readonly previous: World<T> | undefined;
  /** From 0 at `previous` to 1 at `world`. */
  readonly fraction: number;
}

/** A client as a game sees it, whatever carries its datagrams. */
export interface Seated<T extends Schema = Schema> extends Shown<T> {
  /** The definition whose `step` it runs, which must be the server's. */
  readonly game: Game<T>;
  /** The player is in control only while this is `live`. */
  readonly status: ClientStatus;
  /** Why it is `closed`, once it is. */
  readonly closed: Closed | undefined;
  /** How much of a download and the backlog after it is done, from 0 to 1. */
  readonly progress: number;
  /** Set while the world is on its way: to join, to return, or in live play to mend a desync. */
  readonly download?: Download;
  /** Its seat; `undefined` for a spectator, and before it has joined. */
  readonly seat: number | undefined;
  /** The world as the server has it. In lockstep this is the shown one. */
  readonly confirmed: World<T> | undefined;
  /** The link's round trip, loss and redundancy at this moment, in a new object each time. */
  readonly network: NetworkStats;
  /** Counts since it started. */
  readonly totals: Readonly<ClientTotals>;
  /** The options that it was given, over the defaults. `configure` changes them. */
  readonly options: ClientOptions;
  /** Changes some options, the mode too, in mid-match. */
  configure(changes: Partial<ClientOptions>): void;
  /** Sets input fields, at any time and rate. The others keep their values. */
  setInput(controls: Controls<T["input"]>): void;
  /** Sends up to 256 bytes to `step`, in order and exactly once. False if 64 are waiting. */
  sendCommand(text: string): boolean;
  /** Sends a typed command, likewise, and predicts it. Throws on a field that is out of range. */
  sendCommand<K extends CommandType<T>>(type: K, data: CommandData<T, K>): boolean;
  /** Says that the player is ready for the match to start. */
  setReady(): void;
  /** Adds a listener, and returns the function that removes it. */
  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void;
}
