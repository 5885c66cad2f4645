// The types that a game author writes against.
import type { Fixed, Ordinary, Zero } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import type { Random } from "../math/random.ts";
import type { Navigation } from "../navigation/navigation.ts";
import type { Physics, PhysicsOptions } from "../physics/physics.ts";
import type { LagCompensation } from "../rewind/seen.ts";
import type { Field, Fields, Value, Values } from "../state/row.ts";
import type { ReadonlyTable, Row, Table, TableSpec } from "../state/table.ts";
import type { Frozen } from "./commands.ts";
import type { Data } from "./data.ts";
import type { Frame } from "./frame.ts";
import type { Controls } from "./input_schema.ts";
import type { PartPlan } from "./part_plan.ts";
import type { PredictionPlan } from "./prediction_plan.ts";
import type { CommandData, CommandType, Part, Real, Schema, StateSpecs, Team } from "./schema.ts";
import type { SettingValues } from "./settings.ts";

export type { Part, Real, Schema, StateSpecs };

/** The live values of the state that `S` declares. */
export type State<S extends StateSpecs, N extends number = Fixed> = {
  -readonly [K in keyof S]: S[K] extends TableSpec<infer F> ? Table<Row<F, N>>
    : S[K] extends Field ? Value<S[K], N>
    : unknown;
};

/** Someone who holds a seat. */
export interface Player<T extends Schema = Schema> {
  /** From 0 to `maxPlayers - 1`. */
  readonly seat: number;
  /** The id in the player's admission, or a random one. Every client sees it. */
  readonly id: string;
  /** The name that the player gave. */
  readonly name: string;
  /** False while the seat is being kept for a player who has gone silent. */
  readonly connected: boolean;
  /** Whether the player has said so. */
  readonly ready: boolean;
  /** In a game that declares teams, the player's. */
  readonly team: Team<T>;
  /** In a game that declares teams, whether the player's admission named the team. */
  readonly teamFixed?: boolean;
  /** In a game that declares `room`, whether this is one of the server's own bots. */
  readonly bot?: boolean;
  /** This tick's input. */
  readonly input: Readonly<Values<T["input"], Real<T>>>;
}

/** A game's world at one tick. Only `setup` and `step` may change it. */
export interface World<T extends Schema = Schema> {
  /** How many frames it has taken. In `step`, the tick being made. */
  readonly tick: number;
  /** Ticks in a second. */
  readonly tickRate: number;
  /** Whether its fractions are ordinary numbers or `Fixed`, for code that serves any game. */
  readonly numbers: Numbers;
  /** Seconds in a tick. */
  readonly dt: Real<T>;
  /** The match's seed. */
  readonly seed: number;
  /** `lobby` until `minPlayers` are in and all are ready; `finished` after {@linkcode finish}. */
  readonly phase: "lobby" | "playing" | "finished";
  /** The room's settings. */
  readonly settings: SettingValues<Part<T, "settings">>;
  /** The game's read-only data. */
  readonly data: Data<T["data"], Real<T>>;
  /** What the game's `level` built for this match. */
  readonly level: ReturnType<NonNullable<T["level"]>>;
  /** The game's own tables and fields. */
  readonly state: State<Part<T, "state">, Real<T>>;
  /** The players, by seat. */
  readonly players: ReadonlyTable<Player<T>>;
  /** The lock and the teams, for a game that declares `room`. In any other, reading it throws. */
  readonly room: RoomControls<T>;
  /** In the lobby, the reason that the game's `canStart` gives against starting now, if any. */
  readonly waitingFor: string | undefined;
  /** The chance that `step` may use. It follows from the seed, so every client knows it. */
  readonly random: Random<Real<T>>;
  /** Chance that no client can work out, for a game with `views`. In any other, reading it throws. */
  readonly secret: Random<Real<T>>;
  /** The rigid bodies. `step` calls `physics.step()` when it wants them moved. */
  readonly physics: Physics<Real<T>>;
  /** Paths, sight and crowds. It is there only if the definition has `navigation`. */
  readonly navigation: Navigation<Real<T>>;
  /** The bodies as each player saw them. It is there only if the definition has `lagCompensation`. */
  readonly lagCompensation: LagCompensation<Real<T>>;
  /**
   * How many of this tick's events were left out, because a tick keeps only its first 256. In
   * `step` it counts those emitted so far, alike on every machine.
   */
  readonly droppedEvents: number;
  /**
   * Whether it may lack things: it is an audience's view, or a prediction of only some of a world.
   * There {@linkcode finish} does nothing.
   */
  readonly isPartial: boolean;
  /** The whole number of ticks nearest to `seconds`. */
  ticks(seconds: number extends Real<T> ? number : Ordinary | Zero): number;
  /**
   * Emits an event with `data`, and gives its fields, which may also be filled in afterwards. Two
   * events of one type with one `key`, within a second of each other, are the same event, so derive
   * the key from who did it and a count.
   */
  emit<K extends keyof Part<T, "events"> & string>(
    type: K,
    key: number,
    data?: Partial<Frozen<Values<Extract<Part<T, "events">[K], Fields>, Real<T>>>>,
  ): Values<Extract<Part<T, "events">[K], Fields>, Real<T>>;
  /** Ends the match after this tick. */
  finish(): void;
  /** The hash of the whole state. */
  hash(): number;
}

/** A game's hold on its room. Only `setup` and `step` may change it. */
export interface RoomControls<T extends Schema = Schema> {
  /** Whether only those who know its name come in. */
  readonly isPrivate: boolean;
  /** Whether newcomers are turned away. Spectators, and players who return, never are. */
  readonly isLocked: boolean;
  /** Turns newcomers away, also those who are on their way in. */
  lock(): void;
  /** Lets them in again. */
  unlock(): void;
  /** Takes back a player's "ready", or with no seat everyone's, as when the map has changed. */
  unready(seat?: number): void;
  /** Puts a player in a team, whatever its size and whatever the admission said. */
  setTeam(seat: number, team: Team<T>): void;
}

/**
 * While `defineGame` still infers the settings, a returned `"roof"` would widen to a `string`, which
 * no `oneOf` takes. It does not where the expected type has a literal in it, whichever.
 *
 * @ignore
 */
type Unwidened = Readonly<
  Record<string, "" | (string & NonNullable<unknown>) | number | boolean | undefined>
>;

/** How a room goes on to its next match. */
export interface RematchOptions<T extends Schema = Schema> {
  /** How long the first who agrees waits for the others, from 1 to 300. 30 by default. */
  readonly seconds?: number;
  /** The settings that the host may change for the next match. */
  readonly hostMaySet?: readonly (keyof Part<T, "settings"> & string)[];
  /** The game's own changes to them, given the finished world, such as the next map. */
  settings?(world: World<T>): Partial<SettingValues<Part<T, "settings">>> & Unwidened;
}

/** What a bot plays with. */
export interface BotControls<T extends Schema = Schema> {
  /** The seat that it plays, by which it finds its own player in a world. */
  readonly seat: number;
  /** A generator of its own, apart from the world's. */
  readonly random: Random<Real<T>>;
  /** Sets input fields, as a player's hands would. */
  setInput(controls: Controls<T["input"]>): void;
  /** Sends a command. False if too many are waiting. */
  sendCommand(text: string): boolean;
  /** Sends a typed command. Throws on a field that is out of its range. */
  sendCommand<K extends CommandType<T>>(type: K, data: CommandData<T, K>): boolean;
}

/** Makes a bot: a function that looks at each new tick of the world that its client shows. */
export type Bot = (controls: BotControls) => (world: World) => void;

/** What a game does, in terms of its schema `T`. */
export interface Behaviour<T extends Schema = Schema> {
  /** Letters, digits, `-` and `_`. */
  readonly name: string;
  /** Raise it with every change to the rules: clients and replays must have the same. */
  readonly version: number;
  /** Seats, 1 to 32. */
  readonly maxPlayers: number;
  /** If set, the match is in the `lobby` phase until this many have joined and all are ready. */
  readonly minPlayers?: number;
  /** Ticks in a second, from 10 to 120, wherever the game runs and is not told another. 60 if unset. */
  readonly tickRate?: number;
  /** Whether its people can stay in the room for another match. */
  readonly rematch?: boolean | RematchOptions<T>;
  /** Whether the server's own bots give up their seats to people, and fill them again. */
  readonly botsYield?: boolean;
  /** Whether a room passes inputs on before their tick. By default it does, without `checkInput`. */
  readonly hints?: boolean;
  /** Whether players may send each other lines of text, by `openChat`. They never reach `step`. */
  readonly chat?: boolean;
  /** Capacities and gravity, for a game with rigid bodies. */
  readonly physics?: PhysicsOptions<Real<T>>;
  /** What `navigation` makes, for a game with paths, crowds or fields of vision. */
  readonly navigation?: PartPlan;
  /** What `lagCompensation` makes, for a game that aims at bodies as a player saw them. */
  readonly lagCompensation?: PartPlan;
  /** What `predictOnly` makes, for a game whose rollback should cover only a part of the world. */
  readonly predict?: PredictionPlan<T>;
  /** Builds tick 0. */
  setup?(world: World<T>): void;
  /** Whether the lobby may end, once all are ready: `true`, or else `false` or why not, for players. */
  canStart?(world: World<T>): boolean | string;
  /** Makes the next tick. It must depend on nothing but its arguments. */
  step(world: World<T>, frame: Frame<T>): void;
  /** The result of a finished match, as JSON-like data. */
  result?(world: World<T>): unknown;
  /** Makes a bot: a function that looks at each new tick of the world that its client shows. */
  bot?(controls: BotControls<T>): (world: World<T>) => void;
  /**
   * Runs where frames are made, and with `hints: true` on clients too. A rejected input is missing,
   * and on a server a violation.
   */
  checkInput?(
    input: Readonly<Values<T["input"], Real<T>>>,
    player: Player<T>,
    world: World<T>,
  ): boolean;
  /** Guesses a remote player's fields, `ticksAhead` of `player.input`, which is the newest known. */
  predictInput?(player: Player<T>, ticksAhead: number, world: World<T>): Controls<T["input"]>;
}

/** What {@linkcode defineGame} makes. */
export interface Game<T extends Schema = Schema> {
  /** What a client and a replay must name, to be taken for this game's. */
  readonly name: string;
  /** The version of its rules. */
  readonly version: number;
  /** The most players that one room can seat. */
  readonly maxPlayers: number;
  /** What it declared. */
  readonly schema: T;
}
