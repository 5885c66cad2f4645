// What a level costs beside its paths: making it, changing it, and seeing on it.
import { defineGame, input, OfflineMatch } from "../mod.ts";
import { type Navigation, navigation } from "../navigation.ts";
import { levelOf, tripsOn } from "./navigation/levels.ts";

const WATCHERS = 150, RANGE = 15;
const level = levelOf("rooms", 201, 0), { side, solid } = level;
const rows = Array.from({ length: side }, (_, y) => [...solid.subarray(y * side, (y + 1) * side)]);
const tiles = { rows: rows.reverse(), legend: { 1: "wall" } } as const;

function open(): Navigation<number> {
  const game = defineGame({
    name: "terrain-bench",
    version: 1,
    maxPlayers: 1,
    numbers: "plain",
    input: { act: input.button() },
    navigation: navigation({ level: { tiles } }),
    step() {},
  });
  return new OfflineMatch(game).world.navigation;
}

const paths = open(), { obstacles } = paths;
const trips = tripsOn(level, { count: WATCHERS, least: 1, most: 60, seed: 0 });
const watchers = trips.map(({ from }) => ({ position: from })), [{ from, to }] = trips;
// Thirty buildings stand throughout, and the first is the gate.
const [gate] = trips.slice(-30).map(({ to }) => obstacles.add({ ...to, width: 3, height: 3 })!);
let built = 0;

Deno.bench("open the level", () => void open());

Deno.bench("place a building where none has been, and find a path", () => {
  const building = obstacles.add({ x: 1 + ++built / 64 % 190, y: 110, width: 3, height: 3 })!;
  paths.findPath(from, to);
  obstacles.remove(building);
});

Deno.bench("flip a gate back, and find a path", () => {
  obstacles.setEnabled(gate, !obstacles.isEnabled(gate));
  paths.findPath(from, to);
});

Deno.bench("150 watchers look for 150 units", () => {
  const vision = paths.vision(watchers, () => RANGE);
  for (const { to } of trips) vision.sees(to);
});

Deno.bench("outline their fog", () => void paths.vision(watchers, () => RANGE).outlines());
