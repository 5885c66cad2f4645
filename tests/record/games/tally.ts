// A game whose scores change only when a test says so. It is a module so that a server can load it.
import { defineGame, field, input, table } from "../../../mod.ts";

/** `driftTick` makes a copy that claims to be the same game, and goes wrong on that tick. */
export function defineTally({ version = 1, driftTick = -1, onStep = (_world: object) => {} } = {}) {
  return defineGame({
    name: "tally",
    version,
    maxPlayers: 4,
    input: { move: input.integer(-1, 1) },
    state: { seats: table(4, { score: field.int, x: field.int }), drift: field.int },
    events: { scored: { seat: field.int } },
    step(world, frame) {
      onStep(world);
      const { seats } = world.state;
      for (const { kind, seat } of frame.changes) {
        if (kind === "joined") seats.spawn(seat);
        if (kind === "left") seats.remove(seats.at(seat)!);
      }
      for (const { seat, text } of frame.commands) {
        if (text === "throw") breakDown();
        if (text === "finish") world.finish();
        if (text !== "score") continue;
        seats.at(seat)!.score += version;
        world.emit("scored", world.tick).seat = seat;
      }
      for (const { seat, input } of world.players) seats.at(seat)!.x += input.move;
      if (world.tick === driftTick) world.state.drift++;
    },
    result: (world) => ({ scores: Array.from(world.state.seats, ({ score }) => score) }),
  });
}

function breakDown(): never {
  throw new Error("The abacus fell over.");
}

export default defineTally();
