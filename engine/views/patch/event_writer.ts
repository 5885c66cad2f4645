import { type EventLog, type LoggedEvent, maxEventWords } from "../../game/events.ts";
import type { Simulation } from "../../game/simulation.ts";
import { double } from "../../state/scalars.ts";
import { bitLength, type BitWriter } from "./bits.ts";
import type { RowWriter } from "./row_writer.ts";

/**
 * Codes a tick's true events, unless the view emitted just those. Each is one of the view's own,
 * perhaps with other fields, or else a type, a key and fields. The view's others were false.
 */
export class EventWriter {
  /** Told of the bits that an event took. */
  meter: ((name: string, bits: number) => void) | undefined;
  readonly #world: Simulation;
  readonly #bits: BitWriter;
  readonly #rows: RowWriter;
  readonly #names: readonly string[];
  readonly #zeros: Int32Array;
  readonly #key = new Int32Array(2);

  constructor(world: Simulation, bits: BitWriter, rows: RowWriter) {
    const { events } = world.match.rules;
    this.#world = world;
    this.#bits = bits;
    this.#rows = rows;
    this.#names = [...events.keys()];
    this.#zeros = new Int32Array(maxEventWords(events));
  }

  write(truth: EventLog): void {
    const bits = this.#bits, own = this.#world.events;
    if (bits.flag(!isSameLog(own, truth))) {
      bits.count(truth.count);
      for (let i = 0, next = 0; i < truth.count; i++) {
        const start = bits.length;
        next = this.#writeEvent(truth.at(i), next);
        this.meter?.(truth.at(i).name, bits.length - start);
      }
    }
    own.copyFrom(truth);
  }

  /** Returns the index after the last of the view's own events that has been used. */
  #writeEvent(event: LoggedEvent, next: number): number {
    const bits = this.#bits, own = this.#world.events;
    let twin = next;
    while (twin < own.count && !isTwin(own.at(twin), event)) twin++;
    const isNew = bits.flag(twin === own.count), from = isNew ? this.#zeros : own.at(twin).words;
    if (isNew) {
      bits.count(this.#names.indexOf(event.name));
      this.#writeKey(event.key);
    } else bits.count(twin - next);
    if (isNew || bits.flag(!isSameWords(from, event.words))) {
      const size = this.#world.match.rules.events.get(event.name)!.wordNames.length;
      this.#rows.beginRun();
      this.#rows.write({ from, fromAt: 0, to: event.words, toAt: 0, size });
    }
    return isNew ? next : twin + 1;
  }

  #writeKey(key: number): void {
    const bits = this.#bits, words = this.#key;
    // A game of `Fixed` may emit under any key, and one that is no number goes as 0.
    if (bits.flag((key | 0) !== key && Number.isFinite(key))) {
      double.write(words, 0, key);
      bits.bits(words[0], 32);
      bits.bits(words[1], 32);
    } else {
      bits.bits(bitLength(key | 1) - 1, 5);
      bits.bits(key, bitLength(key | 1));
    }
  }
}

function isSameLog(a: EventLog, b: EventLog): boolean {
  if (a.count !== b.count) return false;
  for (let i = 0; i < a.count; i++) {
    if (!isTwin(a.at(i), b.at(i)) || !isSameWords(a.at(i).words, b.at(i).words)) return false;
  }
  return true;
}

function isTwin(a: LoggedEvent, b: LoggedEvent): boolean {
  return a.name === b.name && a.key === b.key;
}

function isSameWords(a: Int32Array, b: Int32Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
