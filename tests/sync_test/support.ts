import { assertRejects } from "@std/assert";
import { Finding } from "../../cli/sync_test/finding.ts";
import { runSyncTest } from "../../cli/sync_test/run.ts";
import { setTraps } from "../../cli/sync_test/traps.ts";
import { defineGame, field, input, table } from "../../mod.ts";

/** A sound game, until `slip` is called with its fourth tank, from tick 20 on. */
export function gameWith(slip, parts = {}) {
  return defineGame({
    name: "toy",
    version: 1,
    maxPlayers: 2,
    input: { steer: input.axis(), act: input.button() },
    state: { tanks: table(4, { cooldown: field.int, speed: field.fixed }) },
    events: { beep: {} },
    setup: (world) => void world.state.tanks.spawn(3),
    step: (world) => world.tick >= 20 && slip(world.state.tanks.at(3), world),
    ...parts,
  });
}

export async function test(game, ticks = 60, options = {}) {
  using _traps = setTraps();
  return await runSyncTest(game, { ticks, players: 2, depth: 4, ...options });
}

export async function messageFor(slip, parts) {
  return (await assertRejects(() => test(gameWith(slip, parts)), Finding)).message;
}

export async function command(...args) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["task", "-q", "sync-test", ...args],
    cwd: new URL("../..", import.meta.url),
  }).output();
  return { code, text: new TextDecoder().decode(code === 0 ? stdout : stderr) };
}
