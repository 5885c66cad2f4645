import type { Command } from "../game/commands.ts";
import { isRequest } from "../game/door.ts";
import type { FrameData } from "../game/frame.ts";
import { Narrowing } from "../game/narrowing.ts";
import { Simulation } from "../game/simulation.ts";
import { suggest } from "../members.ts";
import { settleTable } from "../state/narrow.ts";
import { type Audience, EVERYTHING, type Hide, type ViewOptions } from "./spec.ts";

/** A bit for every input field. */
const ALL_INPUTS = -1;

/**
 * What some audiences may know between them, as of the truth's tick: the narrowed world with its
 * events, and the part of a frame that is theirs. Nothing else is ever told to a client.
 */
export class Sight {
  readonly audiences: readonly Audience[];
  readonly world: Simulation;
  readonly #truth: Simulation;
  readonly #spec: ViewOptions;
  readonly #audienceOf: (seat: number) => Audience | undefined;
  readonly #seesAll: boolean;
  readonly #curtains: readonly { readonly narrowing: Narrowing; readonly hide: Hide }[];
  readonly #serverOnly: readonly (readonly string[])[];
  readonly #isMember: Uint8Array;
  /** For each seat, a bit for each field of its input that is known. */
  readonly #knownInputs: Int32Array;
  #isUpdating = false;

  constructor(
    truth: Simulation,
    audiences: readonly Audience[],
    audienceOf: (seat: number) => Audience | undefined,
  ) {
    const { rules } = truth.match;
    this.audiences = audiences;
    this.world = new Simulation(truth.match);
    this.#truth = truth;
    this.#spec = rules.views!.spec;
    this.#audienceOf = audienceOf;
    this.#seesAll = audiences.includes(EVERYTHING);
    this.#curtains = audiences.map(() => {
      const narrowing = new Narrowing(rules, { isSecret: true });
      return { narrowing, hide: hideBy(narrowing) };
    });
    this.#serverOnly = (this.#spec.serverOnly ?? []).map((name) => name.split("."));
    this.#isMember = new Uint8Array(rules.maxPlayers);
    this.#knownInputs = new Int32Array(rules.maxPlayers);
  }

  /** Narrows the truth anew. Throws what the game's `views` throw. */
  update(): void {
    // A copy that was cut off may have taken stamps without their rows.
    if (this.#isUpdating) this.world.block.touchAll();
    this.#isUpdating = true;
    const isOpen = this.#seesAll || !!this.#spec.revealAtEnd && this.#truth.phase === "finished";
    if (this.audiences.length === 0) this.#takeSeatsOnly();
    else this.#narrow(isOpen);
    const { block, match: { rules } } = this.world, { secret } = rules.views!;
    block.words.fill(0, secret.base, block.end(secret));
    this.#maskPlayers();
    this.#takeEvents(isOpen);
    this.#isUpdating = false;
  }

  hasMember(seat: number): boolean {
    return this.#isMember[seat] === 1;
  }

  /** Fills `known` with what may be known of the frame that the truth has just taken. */
  narrowFrame(frame: FrameData, known: FrameData): void {
    const { seats, size } = this.world.inputFormat;
    known.changes.length = known.commands.length = 0;
    for (const change of frame.changes) {
      known.changes.push(change.kind === "joined" ? { ...change, data: "" } : change);
    }
    for (const command of frame.commands) if (this.#hears(command)) known.commands.push(command);
    for (let seat = 0; seat < seats; seat++) {
      known.missed[seat] = this.#isMember[seat] & frame.missed[seat];
      for (let i = 0, at = seat * size; i < size; i++, at++) {
        known.inputs[at] = this.#knownInputs[seat] >> i & 1 ? frame.inputs[at] : 0;
      }
    }
  }

  #narrow(isOpen: boolean): void {
    const truth = this.#truth, { narrowing } = this.#curtains[0];
    narrowing.keepAll(truth);
    for (let i = 0; i < this.audiences.length && !isOpen; i++) {
      const curtain = this.#curtains[i];
      if (i > 0) curtain.narrowing.keepAll(truth);
      this.#spec.hide?.(truth, this.audiences[i], curtain.hide);
      if (i > 0) narrowing.widen(curtain.narrowing);
    }
    for (const [name, key] of this.#serverOnly) {
      if (key === undefined) narrowing.omit(truth.state, name);
      else narrowing.omit(truth.state[name]!, key);
    }
    narrowing.copyTo(this.world);
  }

  /** For no audience at all: a blank world, with the header and the players that lie before it. */
  #takeSeatsOnly(): void {
    const { world } = this, { start, rules } = world.match;
    world.copyFrom(start);
    world.isPartial = true;
    world.block.words.set(this.#truth.block.words.subarray(0, rules.views!.secret.countAt));
    settleTable(world.block, rules.players);
  }

  #maskPlayers(): void {
    const { world } = this, { words } = world.block, { seats, size } = world.inputFormat;
    for (let seat = 0; seat < seats; seat++) {
      const audience = this.#audienceOf(seat), player = world.players.at(seat);
      const isMember = !!player && (this.#seesAll || this.audiences.includes(audience!));
      this.#isMember[seat] = isMember ? 1 : 0;
      this.#knownInputs[seat] = isMember ? ALL_INPUTS : 0;
      if (!player || isMember) continue;
      const known = this.#knownInputs[seat] = this.#shown(seat);
      player.missedTicks = player.commandCount = 0;
      for (let i = 0; i < size; i++) if ((known >> i & 1) === 0) words[world.inputAt(seat) + i] = 0;
    }
  }

  #shown(seat: number): number {
    const truth = this.#truth, { names } = truth.match.rules.input;
    let known = 0;
    for (const audience of this.audiences) {
      const shown = this.#spec.showInput?.(truth.players.at(seat)!, audience, truth);
      if (shown === true) return ALL_INPUTS;
      if (!Array.isArray(shown)) continue;
      for (const name of shown) {
        if (!names.includes(name)) {
          throw new TypeError(`views.showInput named no input: "${name}". ${suggest(name, names)}`);
        }
        known |= 1 << names.indexOf(name);
      }
    }
    return known;
  }

  #takeEvents(isOpen: boolean): void {
    const truth = this.#truth, { events } = this.world, spec = this.#spec;
    events.clear();
    for (let i = 0; i < truth.events.count && this.audiences.length > 0; i++) {
      const event = !isOpen && spec.hideEvent && truth.events.copy(i, truth.tick);
      if (event && this.audiences.every((it) => spec.hideEvent!(event, it, truth))) continue;
      events.append(truth.events.at(i));
    }
  }

  #hears(command: Command): boolean {
    if (this.hasMember(command.seat)) return true;
    const truth = this.#truth, spec = this.#spec;
    if (!spec.showCommand || isRequest(command)) return false;
    for (const player of truth.players) {
      if (this.hasMember(player.seat) && spec.showCommand(command, player, truth)) return true;
    }
    return false;
  }
}

function hideBy(narrowing: Narrowing): Hide {
  function hide(place: object, ...fields: string[]): void {
    if (fields.length === 0) narrowing.omit(place);
    for (let i = 0; i < fields.length; i++) narrowing.omit(place, fields[i]);
  }
  return Object.assign(hide, { body: (body: number) => narrowing.omitBody(body) });
}
