// A game that does what a test tells it, by command. It is a module so that workers can load it.
import { defineGame, field, input } from "../../mod.ts";

export default defineGame({
  name: "puppet",
  version: 2,
  maxPlayers: 8,
  input: { move: input.integer(-1, 1), cheat: input.button() },
  settings: { broken: { default: false } },
  state: { moved: field.int, loadout: field.int, heard: field.int, busyMs: field.int },
  setup(world) {
    if (world.settings.broken) throw new Error("The level is missing.");
  },
  step(world, frame) {
    const { state } = world;
    for (const change of frame.changes) {
      if (change.kind === "joined" && change.data) state.loadout = JSON.parse(change.data).gun;
    }
    for (const { text } of frame.commands) {
      const [verb, amount] = text.split(" ");
      state.heard++;
      if (verb === "throw") throw new Error("A string broke.");
      if (verb === "finish") world.finish();
      if (verb === "busy") state.busyMs = Number(amount);
    }
    for (const player of world.players) state.moved += player.input.move;
    for (const endMs = performance.now() + state.busyMs; performance.now() < endMs;);
  },
  result({ state: { heard, loadout } }) {
    if (loadout < 0) throw new Error("There is no such gun.");
    return { heard, loadout };
  },
  checkInput: (input) => !input.cheat.down,
  bot: (controls) => {
    for (let i = 0; i < 20; i++) controls.sendCommand("hello");
    return () => controls.setInput({ move: 1 });
  },
});
