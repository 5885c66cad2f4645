// Whether Tickwire's cost follows what moves. Each figure sets one world against another.
import { RunError } from "../../cli/command/mod.ts";
import { LAP_STEPS, leastGarbage } from "./garbage.ts";
import { timeJobs, timeSteps } from "./measure.ts";
import { digits } from "./report.ts";
import { type Body, box, disc, type Scene, USUAL, wall } from "./scene.ts";
import { bounce, crowd, pile, pyramid } from "./scenes.ts";
import { build, tickwire } from "./tickwire.ts";

/** Measures each figure in turn, and gives it as a sentence. */
export function* scalingLines(rounds: number): Generator<string> {
  function steps(...scenes: Scene[]): number[] {
    using played = timeSteps(scenes.map((scene) => ({ engine: tickwire, scene })), rounds);
    return played.map(({ micros }) => micros);
  }
  yield versus("A step of pile", "for 1,000 bodies", "for 10,000", steps(pile(), pile(10_000)));
  yield sleepLine();
  for (const terrain of ["bodies", "shapes of one body"] as const) {
    for (const breaking of [false, true]) {
      yield versus(
        `With tiles as ${terrain}, a restore, ${breaking ? "a tile's destruction, " : ""}` +
          "a step, a save and a hash",
        "on 100",
        "on 5,000",
        timeJobs([100, 5000].map((count) => terrainJob(count, terrain === "bodies", breaking))),
      );
    }
  }
  const beside = "with a crate on a small brick 200 m away";
  yield versus("A step of pyramid", "alone", beside, steps(pyramid(), withBrick(pyramid())));
  const rates = [60, 20], ticks = steps(...rates.map((rate) => crowd(500, 1, 1, rate)));
  const seconds = ticks.map((micros, i) => micros * rates[i]);
  yield versus("A second of crowd", "at 60 Hz", "at 20 Hz", seconds);
  const bytes = [pile(), pyramid(), bounce()].map((scene) =>
    `${scene.name} ${leastGarbage(build(scene).physics, 5000)}`
  );
  yield `Bytes allocated by a restore and ${LAP_STEPS} steps: ${bytes.join(", ")}.`;
}

function versus(work: string, first: string, second: string, [a, b]: number[]): string {
  return `${work} takes ${digits(a)} µs ${first}, and ${digits(b)} µs ${second}: ` +
    `${digits(b / a)} times as long.`;
}

/** One body stays awake in the sleeping world, since a step of nothing at all costs nothing. */
function sleepLine(): string {
  const scene = pile(), waking = build(scene), sleeping = build({ ...scene, sleeping: true });
  for (let i = 0; i < scene.steps; i++) waking.step();
  const { bodies } = sleeping.physics;
  bodies.destroy(sleeping.bodies.at(-1)!);
  bodies.create({ type: "kinematic", canSleep: false });
  for (let i = 0; bodies.isAwake(sleeping.bodies[0]); i++) {
    if (i === 120 * scene.rate) throw new RunError("The pile did not fall asleep in two minutes.");
    sleeping.step();
  }
  const micros = timeJobs([waking.step, sleeping.step]);
  return versus("The settled pile", "awake", "asleep beside one waking body", micros);
}

/** What a predicting client does on each tick, with 8 discs on rows of 50 tiles. */
function terrainJob(count: number, asBodies: boolean, breaking: boolean): () => void {
  const centres = Array.from({ length: count }, (_, i) => (
    { x: i % 50 + 0.5, y: -Math.floor(i / 50) - 0.5 }
  ));
  const walls: Body[] = asBodies
    ? centres.map(({ x, y }) => wall(x, y, 1, 1))
    : [{ type: "static", x: 0, y: 0, shapes: centres.map((centre) => box(1, 1, centre)) }];
  const bodies = Array.from({ length: 8 }, (_, i) => (
    { x: 5 * i + 3.3, y: 0.4, vx: 2, shapes: [disc(0.4)] }
  ));
  const world = build({ ...USUAL, name: "terrain", walls, bodies, fault: () => undefined });
  const { physics } = world, tile = world.walls[0], shape = physics.bodies.shape(tile);
  for (let i = 0; i < 30; i++) physics.step();
  const confirmed = physics.save(), predicted = physics.save();
  return () => {
    physics.restore(confirmed);
    if (breaking && !(asBodies ? physics.bodies.destroy(tile) : physics.shapes.destroy(shape))) {
      throw new RunError("A restore did not bring a destroyed tile back.");
    }
    physics.step();
    physics.save(predicted);
    physics.hash();
  };
}

/** A heavy body on a light one needs finer substeps, which the rest of the world should not get. */
function withBrick(scene: Scene): Scene {
  const brick = { x: 200, y: 0.05, shapes: [box(0.2, 0.1)] };
  const crate = { x: 200, y: 0.6, shapes: [box(1)] };
  return {
    ...scene,
    walls: [...scene.walls, wall(200, -0.5, 10, 1)],
    bodies: [...scene.bodies, brick, crate],
  };
}
