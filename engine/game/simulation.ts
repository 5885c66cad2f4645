import { div, type Fixed, fixed, ONE } from "../math/fixed.ts";
import { Random } from "../math/random.ts";
import { createPhysics, Physics } from "../physics/physics.ts";
import { Block } from "../state/block.ts";
import type { Fields, Values } from "../state/row.ts";
import { BlockTable } from "../state/table.ts";
import type { World } from "./contract.ts";
import { EventLog } from "./events.ts";
import type { FrameData, SeatChange } from "./frame.ts";
import type { Match } from "./match.ts";
import type { HeaderFields, PlayerFields } from "./rules.ts";
import { type Settings, settingWord } from "./settings.ts";

/** A world as the library sees it: the game's view, and the means to step, copy and inspect it. */
export class Simulation implements World {
  readonly match: Match;
  readonly block: Block;
  /** What the last {@linkcode advance} emitted. */
  readonly events: EventLog;
  readonly tickRate: number;
  readonly dt: Fixed;
  readonly seed: number;
  readonly settings: Settings;
  readonly data: unknown;
  readonly level: unknown;
  readonly state: Record<string, unknown>;
  readonly players: BlockTable<PlayerFields>;
  readonly random: Random;
  readonly physics: Physics;
  readonly #header: Values<HeaderFields>;

  /** Use `match.createWorld()`, which also brings it to tick 0. */
  constructor(match: Match) {
    const { rules, config } = this.match = match;
    const block = this.block = new Block(rules.layout);
    this.events = new EventLog(rules.events);
    this.tickRate = config.tickRate;
    this.dt = div(ONE, fixed(config.tickRate));
    this.seed = config.seed;
    this.settings = config.settings;
    this.data = rules.data;
    this.level = match.level;
    this.state = rules.singles.type.view(block.words, rules.singles.base);
    for (const [name, layout] of rules.tables) {
      const value = new BlockTable(block, layout);
      Object.defineProperty(this.state, name, { value, enumerable: true });
    }
    Object.preventExtensions(this.state);
    this.players = new BlockTable(block, rules.players);
    this.random = new Random(config.seed, block.words, rules.random.base);
    this.physics = rules.physics
      ? new Physics(block, rules.physics, config.tickRate)
      // Outside the block, which is safe since it has room for nothing.
      : createPhysics({ bodies: 0, tickRate: config.tickRate });
    this.#header = rules.header.type.view(block.words, rules.header.base);
  }

  get tick(): number {
    return this.#header.tick;
  }

  get phase(): World["phase"] {
    return this.#header.phase;
  }

  ticks(seconds: number): number {
    return Math.round(seconds * this.tickRate) | 0;
  }

  emit(type: string, key: number): Values<Fields> {
    return this.events.add(type, key);
  }

  finish(): void {
    this.#header.phase = "finished";
  }

  hash(): number {
    return this.block.hash();
  }

  /** Makes tick 0 in a new block. */
  setUp(): void {
    const { schema, settings } = this.match.rules;
    this.#header.seed = this.seed;
    this.#header.tickRate = this.tickRate;
    this.#header.phase = schema.minPlayers === undefined ? "playing" : "lobby";
    Object.entries(schema.settings ?? {}).forEach(([name, spec], i) => {
      this.block.words[settings.base + i] = settingWord(spec, this.settings[name])!;
    });
    schema.setup?.(this);
  }

  /** Becomes equal to another world of the same match. */
  copyFrom(source: Simulation): void {
    this.block.copyFrom(source.block);
  }

  /** Fills `frame` with the next frame as it would be if nothing new happened. */
  repeatInto(frame: FrameData): void {
    const { input, maxPlayers } = this.match.rules, words = this.block.words;
    if (frame.changes.length > 0) frame.changes.length = 0;
    if (frame.commands.length > 0) frame.commands.length = 0;
    for (let seat = 0; seat < maxPlayers; seat++) {
      const player = this.players.at(seat), from = this.inputAt(seat), to = seat * input.size;
      for (let i = 0; i < input.size; i++) frame.inputs[to + i] = player ? words[from + i] : 0;
      input.hold(frame.inputs, to);
      frame.missed[seat] = player && player.missedTicks > 0 ? 1 : 0;
    }
  }

  /** The index in the block of a seat's input words. */
  inputAt(seat: number): number {
    return this.players.start(seat + 1) - this.match.rules.input.size;
  }

  /** Takes one frame. Nothing else changes a world. A finished one only counts the tick. */
  advance(frame: FrameData): void {
    const { input, schema } = this.match.rules, words = this.block.words;
    this.#header.tick++;
    this.events.count = 0;
    for (let i = 0; i < frame.changes.length; i++) this.#changeSeat(frame.changes[i]);
    for (let i = 0; i < frame.commands.length; i++) {
      const sender = this.players.at(frame.commands[i].seat);
      if (sender) sender.commandCount++;
    }
    for (const player of this.players) {
      const seat = player.seat, to = this.inputAt(seat);
      for (let i = 0; i < input.size; i++) words[to + i] = frame.inputs[seat * input.size + i];
      player.missedTicks = frame.missed[seat] ? player.missedTicks + 1 : 0;
    }
    if (this.phase === "lobby" && this.#allReady()) this.#header.phase = "playing";
    if (this.phase !== "finished") schema.step(this, frame);
  }

  #changeSeat(change: SeatChange): void {
    const player = change.kind === "joined"
      ? this.players.spawn(change.seat)
      : this.players.at(change.seat);
    if (!player) return;
    if (change.kind === "left") this.players.remove(player);
    else if (change.kind === "ready") player.ready = true;
    else player.connected = change.kind !== "lost";
    if (change.kind !== "joined") return;
    player.seat = change.seat;
    player.id = change.id;
    player.name = change.name;
  }

  #allReady(): boolean {
    let ready = 0;
    for (const player of this.players) {
      if (!player.connected) continue;
      if (!player.ready) return false;
      ready++;
    }
    return ready >= this.match.rules.schema.minPlayers!;
  }
}
