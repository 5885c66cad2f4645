import { EventLog, MAX_EVENTS } from "../../game/events.ts";
import type { Simulation } from "../../game/simulation.ts";
import { double } from "../../state/scalars.ts";
import { type BitReader, PatchError } from "./bits.ts";
import type { RowReader } from "./row_reader.ts";

/** Reads what an `EventWriter` wrote. */
export class EventReader {
  readonly #world: Simulation;
  readonly #bits: BitReader;
  readonly #rows: RowReader;
  readonly #names: readonly string[];
  /** The events that the view's own step emitted. */
  readonly #own: EventLog;
  readonly #key = new Int32Array(2);

  constructor(world: Simulation, bits: BitReader, rows: RowReader) {
    const { events } = world.match.rules;
    this.#world = world;
    this.#bits = bits;
    this.#rows = rows;
    this.#names = [...events.keys()];
    this.#own = new EventLog(events);
  }

  read(): void {
    const { events, match: { rules } } = this.#world, bits = this.#bits, own = this.#own;
    events.dropped = 0;
    if (!bits.flag()) return;
    own.copyFrom(events);
    events.clear();
    for (let left = bits.count(MAX_EVENTS), next = 0; left > 0; left--) {
      if (bits.flag()) events.add(this.#names[bits.count(this.#names.length - 1)], this.#readKey());
      else {
        next += bits.count(own.count - 1 - next);
        events.append(own.at(next++));
        if (!bits.flag()) continue;
      }
      const { name, words } = events.at(events.count - 1);
      this.#rows.beginRun();
      this.#rows.read(words, 0, rules.events.get(name)!.wordNames.length);
    }
  }

  #readKey(): number {
    const bits = this.#bits, words = this.#key;
    if (!bits.flag()) return bits.bits(bits.bits(5) + 1);
    words[0] = bits.bits(32);
    words[1] = bits.bits(32);
    const key = double.read(words, 0);
    if (Number.isFinite(key)) return key;
    throw new PatchError("An event's key is no number.");
  }
}
