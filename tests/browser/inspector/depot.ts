// A game with every kind of field and a table of a thousand rows, to be looked into.
import { defineGame, field, fixed, input, table, vector } from "../../../mod.ts";

export const CRATES = 1000;

export default defineGame({
  name: "depot",
  version: 1,
  maxPlayers: 4,
  input: {
    push: input.axis(),
    aim: input.angle(),
    gear: input.integer(1, 5),
    ring: input.button(),
  },
  state: {
    crates: table(CRATES, { at: field.vector, weight: field.fixed }),
    notes: table(4, { text: field.text(64), about: field.handle() }),
    travel: field.fixed,
    rings: field.int,
    shift: field.oneOf("day", "night"),
    open: field.bool,
    cartBody: field.handle(),
  },
  events: { rang: { seat: field.int, at: field.vector } },
  physics: { bodies: 4, gravity: vector(0, 0) },
  setup({ state, physics }) {
    for (let i = 0; i < CRATES; i++) {
      Object.assign(state.crates.spawn(), { at: vector(i, -1.5), weight: fixed(0.35) });
    }
    const shapes = [{ type: "circle", radius: fixed(0.5) }];
    state.cartBody = physics.bodies.create({ position: vector(1, 2), shapes });
  },
  step(world, { commands }) {
    const { state } = world;
    for (const { seat, input } of world.players) {
      state.travel += input.push >> 4;
      if (input.ring.presses === 0) continue;
      Object.assign(world.emit("rang", state.rings++), { seat, at: vector(0.25, 4) });
    }
    for (const { seat, text } of commands) {
      const old = state.notes.at(seat);
      if (old) state.notes.remove(old);
      else Object.assign(state.notes.spawn(seat), { text, about: state.crates.at(7).handle });
    }
  },
});
