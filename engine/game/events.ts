import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import { checkMembers, suggest } from "../members.ts";
import { misfit } from "../state/codec.ts";
import { detach, type Fields, RowType, type Values } from "../state/row.ts";

/** The events that a game declares: the fields of each, by name. */
export type EventSpecs = Readonly<Record<string, Fields>>;

/** An event that a tick emitted. */
export type GameEvent<E extends EventSpecs = EventSpecs, N extends number = Fixed> = {
  [K in keyof E & string]: {
    readonly type: K;
    readonly key: number;
    readonly tick: number;
    readonly data: Values<E[K], N>;
  };
}[keyof E & string];

/** Events in one tick, at most. Later ones are dropped. */
export const MAX_EVENTS = 256;

/** The row type of each event that a game declares. */
export function eventTypes(specs: EventSpecs, numbers?: Numbers): ReadonlyMap<string, RowType> {
  return new Map(
    Object.entries(specs).map(([name, fields]) => [name, new RowType(name, fields, numbers)]),
  );
}

/** The words of the largest of a game's events. */
export function maxEventWords(types: ReadonlyMap<string, RowType>): number {
  return Math.max(0, ...Array.from(types.values(), ({ wordNames }) => wordNames.length));
}

/** An event as a log has it, until the next tick. Its words are as many as the largest type's. */
export interface LoggedEvent {
  name: string;
  key: number;
  readonly words: Int32Array;
}

interface Slot extends LoggedEvent {
  readonly views: Map<string, Values<Fields>>;
}

/** The events of a world's last tick. They are output and no state, so they lie outside the block. */
export class EventLog {
  count = 0;
  /** How many more were emitted, and did not fit. */
  dropped = 0;
  readonly #types: ReadonlyMap<string, RowType>;
  readonly #slots: Slot[] = [];

  constructor(types: ReadonlyMap<string, RowType>) {
    this.#types = types;
  }

  /** Begins a tick. */
  clear(): void {
    this.count = this.dropped = 0;
  }

  /** Adds an event, and gives its fields, which are zero where `data` has none. */
  add(name: string, key: number, data?: Readonly<Record<string, unknown>>): Values<Fields> {
    const type = this.#types.get(name);
    if (!type) {
      const remedy = suggest(String(name), [...this.#types.keys()]);
      throw new TypeError(`No event is called "${name}". Declare it under events. ${remedy}`);
    }
    // Under NaN, or fields in the place of the key, all events of a second would pass for one.
    if (type.numbers === "plain" && !Number.isFinite(key)) {
      throw new RangeError(`The key of a ${name} event${misfit("a finite number", key)}`);
    }
    // The slot after the last takes the overflow, and is never read.
    const slot = this.#slots[this.count] ??= this.#newSlot();
    if (this.count < MAX_EVENTS) this.count++;
    else this.dropped++;
    slot.name = name;
    slot.key = key;
    slot.words.fill(0);
    let view = slot.views.get(name);
    if (!view) {
      slot.views.set(name, view = type.view(slot.words, 0));
      // Release 1 ignored a misspelt member, so its games may have one.
      if (type.numbers === "plain") Object.preventExtensions(view);
    }
    for (const member in data) {
      if (!(member in view)) {
        checkMembers(data, { of: `the event ${name}`, names: Object.keys(view) }, true);
      }
      if (data[member] !== undefined) view[member] = data[member];
    }
    return view;
  }

  at(index: number): Readonly<LoggedEvent> {
    return this.#slots[index];
  }

  /** Adds a copy of an event in another log of the same game. */
  append({ name, key, words }: LoggedEvent): void {
    const index = this.count;
    this.add(name, key);
    this.#slots[index].words.set(words);
  }

  /** Takes the events of another log of the same game. */
  copyFrom(source: EventLog): void {
    this.clear();
    for (let i = 0; i < source.count; i++) this.append(source.at(i));
  }

  /** A lasting copy of event `index`, which was emitted on `tick`. */
  copy(index: number, tick: number): GameEvent {
    const { name, key, views } = this.#slots[index];
    return { type: name, key, tick, data: detach(views.get(name)!) };
  }

  #newSlot(): Slot {
    const words = new Int32Array(maxEventWords(this.#types));
    return { name: "", key: 0, words, views: new Map() };
  }
}
