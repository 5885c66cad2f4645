// What every engine runs, as one bundled script. It prints a line for each scene: name, then hash.
import { bounce, pile, pyramid, type Scene } from "../../bench/peers/scenes.ts";
import { build } from "../../bench/peers/tickwire.ts";
import { RecordedMatch } from "../../bench/support/recorded_match.ts";
import { mix } from "../../engine/state/block.ts";
import arena from "../../games/arena/mod.ts";
import { createPlayground, playTick } from "./playground.ts";

/** Mixes what `tick` returns on each of a number of ticks. */
function digestOf(ticks: number, tick: (index: number) => number): number {
  let digest = 0;
  for (let i = 0; i < ticks; i++) digest = mix(digest, tick(i));
  return digest;
}

function benchmark(scene: Scene, ticks: number): number {
  const { physics } = build(scene);
  return digestOf(ticks, () => (physics.step(), physics.hash()));
}

function playground(seed: number): number {
  const physics = createPlayground(seed);
  return digestOf(800, (tick) => playTick(physics, seed, tick));
}

function arenaMatch(): number {
  const match = new RecordedMatch(arena, 8);
  return digestOf(7200, () => (match.tick(), match.world.hash()));
}

const SCENES: Record<string, () => number> = {
  pile: () => benchmark(pile(250), 300),
  pyramid: () => benchmark(pyramid(), 120),
  bounce: () => benchmark(bounce(), 2000),
  playgrounds: () => digestOf(7, playground),
  [`arena-${arena.version}`]: arenaMatch,
};

// The shells of JavaScriptCore and SpiderMonkey have `print`, and Deno has not.
const say = (globalThis as { print?: (line: string) => void }).print ?? console.log;
for (const [name, play] of Object.entries(SCENES)) {
  say(`${name} ${(play() >>> 0).toString(16).padStart(8, "0")}`);
}
