// The peer: `@colyseus/schema`, which sends each client the changes of what its `StateView` holds.
import { Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";

/** All that is drawn of a unit. The peer is not sent its goal, which only `step` needs. */
export interface Drawn {
  readonly index: number;
  readonly owner: number;
  readonly at: { readonly x: number; readonly y: number };
  readonly hp: number;
}

const Unit = schema({ x: t.float32(), y: t.float32(), hp: t.uint8(), owner: t.int8() });
const State = schema({ units: t.map(Unit).view() });

Encoder.BUFFER_SIZE = 256 * 1024;

/** Counts the bytes of the peer's patches for one client. No header of any transport is among them. */
export class StateViewMeter {
  readonly #state = new State();
  readonly #encoder = new Encoder(this.#state);
  readonly #view = new StateView();
  readonly #decoder = new Decoder(new State());
  readonly #shown = new Set<number>();

  /** Takes a tick, and gives its patch's length. Throws unless that decodes to just what is seen. */
  patch(units: Iterable<Drawn>, isSeen: (index: number) => boolean): number {
    const state = this.#state, view = this.#view, shown = this.#shown, encoder = this.#encoder;
    for (const { index, owner, at: { x, y }, hp } of units) {
      if (!state.units.has(`${index}`)) state.units.set(`${index}`, new Unit());
      const unit = Object.assign(state.units.get(`${index}`)!, { x, y, hp, owner });
      if (isSeen(index) && !shown.has(index)) {
        shown.add(index);
        view.add(unit);
      } else if (!isSeen(index) && shown.delete(index)) view.remove(unit);
    }
    const cursor = { offset: 0 };
    encoder.encode(cursor);
    const bytes = encoder.encodeView(view, cursor.offset, cursor);
    encoder.discardChanges();
    this.#decoder.decode(bytes);
    this.#check();
    return bytes.length;
  }

  #check(): void {
    const { units } = this.#decoder.state;
    const isRight = units.size === this.#shown.size &&
      [...this.#shown].every((index) =>
        units.get(`${index}`)?.x === Math.fround(this.#state.units.get(`${index}`)!.x)
      );
    if (!isRight) throw new Error("The peer's client does not have the units that it should see.");
  }
}
