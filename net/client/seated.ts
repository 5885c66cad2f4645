import type { CommandData, CommandType, Team } from "../../engine/game/schema.ts";
import type { Game, Part, Schema, World } from "../../engine/game/contract.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import type { SettingValues } from "../../engine/game/settings.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import type { BudgetReport } from "./budget.ts";
import type { ClientNotices, ClientStatus, Closed } from "./notices.ts";
import type { ClientOptions } from "./options.ts";
import type { Predicted } from "./predicting.ts";
import type { Presence } from "./presence.ts";
import type { PlayerOptions, SeatedPlayer } from "./seated_player.ts";
import type { ClientTotals, Download, NetworkStats } from "./stats.ts";

/** What a renderer draws from: two worlds, and how far to go from the first to the second. */
export interface Shown<T extends Schema = Schema> {
  /** The world to show, once there is one. Read it on each frame, and never change it. */
  readonly world: World<T> | undefined;
  /** The world one tick before `world`, to interpolate from. */
  readonly previous: World<T> | undefined;
  /** From 0 at `previous` to 1 at `world`. */
  readonly fraction: number;
  /** In a game with `predict`, the part that is shown ahead. `world` is then whole, and confirmed. */
  readonly predicted?: Predicted<T>;
}

/**
 * A client as a game sees it, whatever carries its datagrams. Its `seat` and its controls are those
 * of the first of its `players`.
 */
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
  /** Those who play at this client, oldest first: 1 to 4. A spectator is one with no seat. */
  readonly players: readonly SeatedPlayer<T>[];
  /** The match's id, once it has joined. */
  readonly match: string | undefined;
  /** Who is in the room, once the server has said. Each change is a new object. */
  readonly presence: Presence | undefined;
  /** How the match ended, from then until the room's next one begins. */
  readonly outcome: MatchOutcome | undefined;
  /** The world as the server has it. In lockstep this is the shown one. */
  readonly confirmed: World<T> | undefined;
  /** The link's round trip, loss and redundancy at this moment, in a new object each time. */
  readonly network: NetworkStats;
  /** What a step costs on this device, and whether rollback fits it, once it has timed some. */
  readonly budget?: BudgetReport;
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
  /** Says whether the player is ready. Only a game that declares `room` can hear a no. */
  setReady(ready: boolean): void;
  /** Asks for a place in a team, which is granted in the lobby if the team has one. */
  chooseTeam(team: Team<T>): void;
  /** Changes the name that others see in `presence`. The world's `name` stays. */
  setName(name: string): void;
  /** Agrees, for all its players, to the room's next match. Throws unless the game has `rematch`. */
  wantRematch(): void;
  /** Agrees to it, or takes that back. */
  wantRematch(wants: boolean): void;
  /** Sets some of the next match's settings, if this is the host. Throws on any not in `hostMaySet`. */
  proposeSettings(settings: Partial<SettingValues<Part<T, "settings">>>): void;
  /** Seats one more player. If that is refused, the error's `cause` has the refusal's `code`. */
  addPlayer(options?: PlayerOptions<T>): Promise<SeatedPlayer<T>>;
  /** Closes the client and gives up its seats. It resolves once they are free, and never rejects. */
  leave(): Promise<void>;
  /** Adds a listener, and returns the function that removes it. */
  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void;
}
