// A game small enough that a test can say exactly what should happen in it.
import { defineGame, field, input, table } from "../../mod.ts";

export const runners = defineGame({
  name: "runners",
  version: 1,
  maxPlayers: 32,
  input: { move: input.integer(-1, 1), aim: input.angle(), fire: input.button() },
  state: {
    runners: table(32, { x: field.int, shots: field.int, said: field.int, lives: field.int }),
    mix: field.int,
  },
  events: { shot: { seat: field.int } },
  step(world, frame) {
    const { runners } = world.state;
    for (const { kind, seat } of frame.changes) {
      if (kind === "joined") runners.spawn(seat);
      if (kind === "left") runners.remove(runners.at(seat));
    }
    for (const { seat, text } of frame.commands) {
      const runner = runners.at(seat);
      runner.said++;
      if (text === "respawn") Object.assign(runner, { x: 0, lives: runner.lives + 1 });
      if (text === "finish") world.finish();
      for (let i = 0; i < text.length; i++) {
        world.state.mix = Math.imul(world.state.mix, 31) + text.charCodeAt(i) | 0;
      }
    }
    for (const { seat, input } of world.players) {
      const runner = runners.at(seat);
      runner.x += input.move;
      for (let i = 0; i < input.fire.presses; i++) {
        world.emit("shot", seat << 16 | ++runner.shots).seat = seat;
      }
    }
  },
});
