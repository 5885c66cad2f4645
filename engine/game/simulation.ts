import { div, type Fixed, fixed, ONE } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import { type Random, randomFor } from "../math/random.ts";
import { Block } from "../state/block.ts";
import type { Field, Fields, Values } from "../state/row.ts";
import type { BlockTable } from "../state/table.ts";
import { keyOf, secretChance } from "../views/secret.ts";
import type { World } from "./contract.ts";
import { Door } from "./door.ts";
import { EventLog } from "./events.ts";
import type { FrameBase, FrameData } from "./frame.ts";
import type { InputFormat } from "./input_format.ts";
import type { MatchConfig } from "./match_config.ts";
import type { HeaderFields, Rules } from "./rules.ts";
import { type PlayerFields, Seating } from "./seating.ts";
import { type Settings, settingWord } from "./settings.ts";

/** What all worlds of one match share. */
export interface MatchContext {
  readonly rules: Rules;
  readonly config: MatchConfig;
  readonly tickMs: number;
  readonly level: unknown;
  /** In a game with views, the key of its secret chance, which no client has. */
  readonly secret: string | undefined;
  /** The world at tick 0. It is never stepped. */
  readonly origin: Simulation;
  /** What States are coded against: the origin, or in a game with views, a blank world. */
  readonly start: Simulation;
  /** A new world at tick 0. */
  createWorld(): Simulation;
}

/** A world as the library sees it: the game's view, and the means to step, copy and inspect it. */
export class Simulation implements World, FrameBase {
  readonly match: MatchContext;
  readonly block: Block;
  /** What the last {@linkcode advance} emitted. */
  readonly events: EventLog;
  readonly tickRate: number;
  readonly numbers: Numbers;
  readonly dt: Fixed;
  readonly seed: number;
  readonly settings: Settings;
  readonly data: unknown;
  readonly level: unknown;
  readonly state: Record<string, unknown>;
  readonly seating: Seating;
  readonly players: BlockTable<PlayerFields & { team: Field<undefined> }>;
  readonly random: Random;
  /** Each of the game's parts is a member, under its name. */
  declare readonly physics: World["physics"];
  declare readonly navigation: World["navigation"];
  declare readonly lagCompensation: World["lagCompensation"];
  isPartial = false;
  readonly #header: Values<HeaderFields>;
  #secret: Random | undefined;

  /** Use `match.createWorld()`, which also brings it to tick 0. */
  constructor(match: MatchContext) {
    const { rules, config } = this.match = match;
    const block = this.block = new Block(rules.layout);
    this.events = new EventLog(rules.events);
    this.tickRate = config.tickRate;
    this.numbers = rules.numbers;
    this.dt = this.numbers === "plain"
      ? 1 / config.tickRate as Fixed
      : div(ONE, fixed(config.tickRate));
    this.seed = config.seed;
    this.settings = config.settings;
    this.data = rules.data;
    this.level = match.level;
    this.state = rules.state.attach(block);
    this.seating = new Seating(block, rules.players, rules.input);
    this.players = this.seating.players as Simulation["players"];
    this.seating.door = rules.door && new Door(rules.door.spec, {
      words: rules.door.type.view(block.words, rules.door.base),
      players: this.seating.players,
      isPrivate: config.isPrivate!,
    });
    this.random = new (randomFor(rules.numbers))(config.seed, block.words, rules.random.base);
    this.attachParts();
    this.#header = rules.header.type.view(block.words, rules.header.base);
  }

  /** Makes its parts anew over the block, with none of what they had worked out from it. */
  attachParts(): void {
    for (const { name, attach } of this.match.rules.parts) {
      Reflect.set(this, name, attach(this.block, this.tickRate, this as never));
    }
  }

  get tick(): number {
    return this.#header.tick;
  }

  get phase(): World["phase"] {
    return this.#header.phase;
  }

  get room(): Door {
    if (this.seating.door) return this.seating.door;
    throw new TypeError(
      "world.room is for a game that declares it. Add room: {} to the definition.",
    );
  }

  get secret(): Random {
    const { views } = this.match.rules;
    if (!views) throw new TypeError("world.secret is for a game with views. Use world.random.");
    return this.#secret ??= secretChance(this.numbers, this.block.words, views.secret.base);
  }

  get waitingFor(): string | undefined {
    const verdict = this.phase !== "lobby" || this.match.rules.schema.canStart?.(this);
    return typeof verdict === "string" ? verdict : undefined;
  }

  get droppedEvents(): number {
    return this.events.dropped;
  }

  get inputFormat(): InputFormat {
    return this.seating.inputFormat;
  }

  ticks(seconds: number): number {
    const ticks = Math.round(seconds * this.tickRate);
    if ((ticks | 0) === ticks || this.numbers === "fixed") return ticks | 0;
    throw new RangeError(`world.ticks takes seconds that make under 2³¹ ticks, not ${seconds}.`);
  }

  emit(type: string, key: number, data?: Readonly<Record<string, unknown>>): Values<Fields> {
    return this.events.add(type, key, data);
  }

  finish(): void {
    // With the enemy absent, a game would take every tick for a victory.
    if (!this.isPartial) this.#header.phase = "finished";
  }

  hash(): number {
    return this.block.hash();
  }

  /** Writes the match's configuration into a new block. */
  begin(): void {
    const { schema, settings } = this.match.rules;
    this.#header.seed = this.seed;
    this.#header.tickRate = this.tickRate;
    this.#header.phase = schema.minPlayers === undefined ? "playing" : "lobby";
    Object.entries(schema.settings ?? {}).forEach(([name, spec], i) => {
      this.block.words[settings.base + i] = settingWord(spec, this.settings[name])!;
    });
  }

  /** Makes tick 0 of a world that has begun. */
  setUp(): void {
    const { rules: { schema, views }, secret } = this.match;
    if (secret !== undefined) this.block.words.set(keyOf(secret), views!.secret.base);
    schema.setup?.(this);
  }

  /** Becomes equal to another world of the same match. */
  copyFrom(source: Simulation): void {
    this.block.copyFrom(source.block);
    this.events.dropped = source.events.dropped;
    this.isPartial = source.isPartial;
  }

  repeatInto(frame: FrameData): void {
    this.seating.repeatInto(frame);
  }

  /** The index in the block of a seat's input words. */
  inputAt(seat: number): number {
    return this.seating.inputAt(seat);
  }

  /** Whether the game's `checkInput` lets a seat have its input in `frame`. */
  acceptsInput(seat: number, frame: FrameData): boolean {
    const { input, schema } = this.match.rules;
    if (!schema.checkInput) return true;
    const values = input.view(frame.inputs, seat * input.size);
    return schema.checkInput(values, this.players.at(seat)!, this) !== false;
  }

  /** Takes one frame. Nothing else changes a world. A finished one only counts the tick. */
  advance(frame: FrameData): void {
    this.#header.tick++;
    this.events.clear();
    this.seating.advance(frame);
    const seen = this.seating.door?.advance(frame, this.phase === "playing") ?? frame;
    if (this.phase === "lobby" && this.#mayStart()) this.#header.phase = "playing";
    if (this.phase === "finished") return;
    const { beforeStep, schema } = this.match.rules;
    for (let i = 0; i < beforeStep.length; i++) beforeStep[i](this as never);
    schema.step(this, seen);
  }

  /** What the game's `result` gives for this world. */
  result(): unknown {
    return this.match.rules.schema.result?.(this);
  }

  #mayStart(): boolean {
    const { schema } = this.match.rules;
    let ready = 0;
    for (const player of this.players) {
      if (!player.connected) continue;
      if (!player.ready) return false;
      ready++;
    }
    return ready >= schema.minPlayers! && (!schema.canStart || schema.canStart(this) === true);
  }
}
