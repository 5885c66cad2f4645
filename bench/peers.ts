// `deno task bench:peers`: Tickwire's physics beside Rapier's and planck's, in one run.
import { flag, runCommand, RunError } from "../cli/command/mod.ts";
import type { Engine } from "./peers/engine.ts";
import { LAP_STEPS, leastGarbage } from "./peers/garbage.ts";
import { rollbackJob, snapshotJob, timeJobs, timeSteps } from "./peers/measure.ts";
import { bounce, pile, pyramid, RATE, type Scene } from "./peers/scenes.ts";
import { build, tickwire } from "./peers/tickwire.ts";

/** One comparison, as `--json` gives it. */
interface Result {
  readonly scene: string;
  readonly measure: "step" | "snapshot" | "rollback";
  readonly peer: string;
  readonly tickwireMicros: number;
  readonly peerMicros: number;
}

const PEERS = {
  rapier: () => import("./peers/rapier.ts"),
  planck: () => import("./peers/planck.ts"),
};

await runCommand({
  name: "deno task bench:peers",
  summary: "Times Tickwire's physics beside its peers', and checks that each scene ends sanely.",
  flags: {
    peer: flag.choice(["rapier", "planck"], { help: "The only peer to run. Both by default." }),
    scaling: flag.toggle({
      help: "Also measure 10,000 bodies, sleep and garbage, as a run of both peers does.",
    }),
    json: flag.toggle({ help: "End with the comparisons as one line of JSON." }),
  },
}, async ({ peer, scaling, json }) => {
  const loaders = peer ? [PEERS[peer]] : Object.values(PEERS);
  const peers = await Promise.all(loaders.map(async (load) => (await load()).engine));
  printRow("scene", "measure", "peer", "Tickwire µs", "peer µs", "ratio");
  const results = [pile(), pyramid(), bounce()].flatMap((scene) => compare(scene, peers));
  if (scaling || !peer) {
    printGrowth();
    printSleep();
    printGarbage();
  }
  if (json) console.log(JSON.stringify(results));
});

function compare(scene: Scene, peers: readonly Engine[]): Result[] {
  const results: Result[] = [];
  function report(measure: Result["measure"], [tickwireMicros, ...theirs]: number[]): void {
    theirs.forEach((peerMicros, i) => {
      const peer = peers[i].name, ratio = `${digits(peerMicros / tickwireMicros)}×`;
      results.push({ scene: scene.name, measure, peer, tickwireMicros, peerMicros });
      printRow(scene.name, measure, peer, digits(tickwireMicros), digits(peerMicros), ratio);
    });
  }
  const played = timeSteps([tickwire, ...peers].map((engine) => ({ engine, scene })));
  report("step", played.map(({ micros }) => micros));
  report("snapshot", timeJobs(played.map(({ run }) => snapshotJob(run))));
  if (scene.name === "pile") {
    report(
      "rollback",
      timeJobs(played.map(({ run }) => rollbackJob(run))),
    );
  }
  return results;
}

function printGrowth(): void {
  const entries = [1000, 10_000].map((count) => ({ engine: tickwire, scene: pile(count) }));
  const [small, large] = timeSteps(entries).map(({ micros }) => micros);
  console.log(
    `\nA step of pile takes ${digits(small)} µs for 1,000 bodies and ${digits(large)} µs for ` +
      `10,000: ${digits(large / small)} times as long.`,
  );
}

/** One body stays awake in the sleeping world, since a step of nothing at all costs nothing. */
function printSleep(): void {
  const scene = pile(), waking = build(scene), sleeping = build(scene, { sleeping: true });
  for (let i = 0; i < scene.steps; i++) waking.physics.step();
  const { bodies } = sleeping.physics, last = sleeping.bodies.at(-1)!;
  bodies.destroy(last);
  bodies.create({ type: "kinematic", canSleep: false });
  for (let i = 0; bodies.isAwake(sleeping.bodies[0]); i++) {
    if (i === 120 * RATE) throw new RunError("The pile did not fall asleep in two minutes.");
    sleeping.physics.step();
  }
  const [awake, asleep] = timeJobs([waking, sleeping].map(({ physics }) => () => physics.step()));
  console.log(
    `The settled pile takes ${digits(awake)} µs awake, and ${digits(asleep)} µs asleep beside ` +
      `one waking body: ${digits(100 * asleep / awake)}%.`,
  );
}

function printGarbage(): void {
  const bytes = [pile(), pyramid(), bounce()].map((scene) =>
    `${scene.name} ${leastGarbage(build(scene).physics, 5000)}`
  );
  console.log(`Bytes allocated by a restore and ${LAP_STEPS} steps: ${bytes.join(", ")}.`);
}

function digits(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function printRow(...cells: string[]): void {
  console.log(cells.map((cell, i) => i < 3 ? cell.padEnd(10) : cell.padStart(12)).join(""));
}
