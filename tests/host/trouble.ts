// A game whose settings say how it misbehaves on a server. Its clients run the same rules at no cost.
import { defineGame, field, input } from "../../mod.ts";

/** A process that holds clients turns this off. */
export const misbehaviour = { isOn: true };

function spin(durationMs: number): void {
  for (
    const endMs = performance.now() + durationMs;
    misbehaviour.isOn && performance.now() < endMs;
  );
}

export default defineGame({
  name: "trouble",
  version: 1,
  maxPlayers: 4,
  input: { move: input.integer(-1, 1) },
  settings: {
    setupMs: { default: 0, min: 0, max: 1_000_000_000 },
    stepUs: { default: 0, min: 0, max: 1_000_000_000 },
    chatty: { default: false },
  },
  state: { moved: field.int, heard: field.int, extraMs: field.int },
  setup: ({ settings }) => spin(settings.setupMs),
  step({ state, settings, players, tick }, { commands }) {
    for (const { text } of commands) {
      state.heard++;
      if (text.startsWith("busy")) state.extraMs = Number(text.slice(5));
    }
    for (const player of players) state.moved += player.input.move;
    if (settings.chatty && misbehaviour.isOn) console.log(`${tick} ${"la".repeat(50_000)}`);
    spin(settings.stepUs / 1000 + state.extraMs);
  },
});
