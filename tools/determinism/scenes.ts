// The scenes that every engine plays. They are short, since qemu is a hundred times slower.
import { bounce, pile, pyramid, type Scene } from "../../bench/peers/scenes.ts";
import { build } from "../../bench/peers/tickwire.ts";
import { RecordedMatch } from "../../bench/support/recorded_match.ts";
import { Random } from "../../engine/math/random.ts";
import { CROWD_VERSION } from "../../engine/navigation/crowd/part.ts";
import { NAVIGATION_VERSION } from "../../engine/navigation/part.ts";
import { mix } from "../../engine/state/block.ts";
import arena from "../../games/arena/mod.ts";
import { OfflineMatch } from "../../mod.ts";
import { FOG_VERSION, playFog } from "./fog.ts";
import { GALLERY_VERSION, playGallery } from "./gallery.ts";
import plain from "./plain/game.ts";
import { sweepProbes } from "./plain/probes.ts";
import { createPlayground, playTick } from "./playground.ts";
import { anywhere, siege } from "./siege.ts";
import type { Hashes } from "./verdict.ts";

/** Mixes what `tick` returns on each of a number of ticks. */
function digestOf(ticks: number, tick: (index: number) => number): number {
  let digest = 0;
  for (let i = 0; i < ticks; i++) digest = mix(digest, tick(i));
  return digest;
}

function mixValue(digest: number, value: unknown): number {
  for (const letter of JSON.stringify(value)) digest = mix(digest, letter.charCodeAt(0));
  return digest;
}

function benchmark(scene: Scene, ticks: number): number {
  const { physics } = build(scene);
  return digestOf(ticks, () => (physics.step(), physics.hash()));
}

function playground(seed: number): number {
  const physics = createPlayground(seed);
  return digestOf(240, (tick) => playTick(physics, seed, tick));
}

function arenaMatch(): number {
  const match = new RecordedMatch(arena, 8);
  return digestOf(3600, () => (match.tick(), match.world.hash()));
}

function plainMatch(): number {
  const match = new OfflineMatch(plain, { seed: 1 });
  let events = 0;
  match.on("event", (event) => events = mixValue(events, event));
  match.addBot();
  match.addBot();
  return digestOf(1000, () => (match.step(), mix(events, match.world.hash())));
}

/** The siege, and on each tick a path and a look among its gates and buildings as they then stand. */
function navigationScenes(): Hashes {
  const match = new OfflineMatch(siege, { seed: 1 }), { navigation } = match.world;
  const random = new Random(1);
  let paths = 0, sights = 0;
  const crowd = digestOf(220, (tick) => {
    match.step();
    const from = anywhere(random),
      to = anywhere(random),
      vision = navigation.vision().add(from, 12);
    paths = mixValue(paths, navigation.findPath(from, to, { radius: random.between(0.1, 0.8) }));
    sights = mixValue(sights, [navigation.canSee(from, to), vision.sees(to)]);
    if (tick % 20 === 0) sights = mixValue(sights, vision.outlines());
    return match.world.hash();
  });
  // What the armies do moves the buildings, so each hash follows both versions.
  const version = `${NAVIGATION_VERSION}.${CROWD_VERSION}`;
  return {
    [`paths-${version}`]: hex(paths),
    [`vision-${version}`]: hex(sights),
    [`crowd-${version}`]: hex(crowd),
  };
}

function mathSweep(): number {
  let digest = 0;
  sweepProbes(20_000, (word) => digest = mix(digest, word));
  return digest;
}

/** Plays every scene. A game's rules are no part of the simulation, so its name has its version. */
export function playScenes(): Hashes {
  return {
    // First, or under qemu they would end while the compiler was still busy with the physics.
    ...playPlainScenes(),
    pile: hex(benchmark(pile(125), 150)),
    pyramid: hex(benchmark(pyramid(), 30)),
    bounce: hex(benchmark(bounce(), 1000)),
    playgrounds: hex(digestOf(5, (i) => playground(2 * i))),
    grids: hex(digestOf(5, (i) => playground(2 * i + 1))),
    [`arena-${arena.version}`]: hex(arenaMatch()),
    [`gallery-${GALLERY_VERSION}`]: hex(playGallery(300)),
    [`fog-${FOG_VERSION}`]: hex(playFog(120)),
  };
}

/** The scenes in plain numbers. That of `math` has no version: its bits are the simulation's. */
export function playPlainScenes(): Hashes {
  return {
    math: hex(mathSweep()),
    [`plain-${plain.version}`]: hex(plainMatch()),
    ...navigationScenes(),
  };
}

function hex(digest: number): string {
  return (digest >>> 0).toString(16).padStart(8, "0");
}
