// What fair shots and a kill-cam cost, among so many bodies that all move.
import { defineGame, input, KillCam, lagCompensation, OfflineMatch } from "../mod.ts";

const LIMIT_MS = 400;

function open(bodies: number, isCompensated: boolean) {
  const game = defineGame({
    name: "drift",
    version: 1,
    maxPlayers: 1,
    numbers: "plain",
    input: { fire: input.button() },
    physics: { bodies, gravity: { x: 0, y: 0 } },
    lagCompensation: isCompensated ? lagCompensation({ limitMs: LIMIT_MS }) : undefined,
    setup({ physics }) {
      for (let i = 0; i < bodies; i++) {
        const position = { x: 2 * (i % 16), y: 2 * (i >> 4) };
        physics.bodies.create({ position, shapes: [{ type: "circle", radius: 0.4 }] });
      }
    },
    step({ physics, tick }) {
      const velocity = { x: tick % 120 < 60 ? 6 : -6, y: 0 };
      for (const body of physics.bodies) physics.bodies.setVelocity(body, velocity);
      physics.step();
    },
  });
  const match = new OfflineMatch(game), player = match.addPlayer();
  const lag = isCompensated ? { $lagMs: LIMIT_MS / 2 + 5 } : {};
  player.setInput({ fire: false, ...lag });
  match.step(60);
  return match;
}

const CASES = [
  { name: "alone" },
  { name: "with lag compensation", isCompensated: true },
  { name: "with that and a shot", isCompensated: true, shoots: true },
  { name: "with a kill-cam", hasCam: true },
];

for (const bodies of [16, 256]) {
  for (const { name, isCompensated = false, shoots, hasCam } of CASES) {
    const match = open(bodies, isCompensated), { world } = match, group = `shots, ${bodies} bodies`;
    if (hasCam) new KillCam(match);
    Deno.bench(
      `${group}: a tick and its hash, ${name}`,
      { group, baseline: name === "alone" },
      () => {
        match.step();
        world.hash();
        if (shoots) {
          world.lagCompensation.seenBy({ seat: 0 }).castRay({ x: -5, y: 0 }, { x: 40, y: 9 });
        }
      },
    );
  }
}
