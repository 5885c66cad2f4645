// `deno task bench:peers`: Tickwire's physics beside Rapier's, Box2D's and planck's, in one run.
import { flag, runCommand } from "../cli/command/mod.ts";
import type { Engine } from "./peers/engine.ts";
import { type Played, rollbackJob, ROUNDS, snapshotJob } from "./peers/measure.ts";
import { timeJobs, timeSteps } from "./peers/measure.ts";
import { qualityOf } from "./peers/quality.ts";
import * as report from "./peers/report.ts";
import { scalingLines } from "./peers/scaling.ts";
import { SCENE_NAMES, type SceneName, sceneOf } from "./peers/scenes.ts";
import { tickwire } from "./peers/tickwire.ts";

const PEERS = {
  rapier: () => import("./peers/rapier.ts"),
  box2d: () => import("./peers/box2d.ts"),
  planck: () => import("./peers/planck.ts"),
};
type PeerName = keyof typeof PEERS;

/** planck would take longer than all the others together, so unasked it plays only these. */
const PLANCK_SCENES: readonly SceneName[] = ["pile", "pyramid", "bounce"];

await runCommand({
  name: "deno task bench:peers",
  summary: "Times Tickwire's physics beside its peers', and checks that each scene ends sanely.",
  flags: {
    peer: flag.list(flag.choice(Object.keys(PEERS) as PeerName[], {
      help: "A peer to run. By default all, but planck only on pile, pyramid and bounce.",
    })),
    scene: flag.list(flag.choice(SCENE_NAMES, {
      placeholder: "NAME",
      help: `A scene to play: ${SCENE_NAMES.join(", ")}. All by default.`,
    })),
    seed: flag.integer({
      min: 0,
      max: 1_000_000,
      help: "Play variants of the scenes, with other layouts, sizes and counts.",
    }),
    size: flag.number({ min: 0.6, max: 2, help: "A factor on the scenes' lengths." }),
    count: flag.number({ min: 0.25, max: 4, help: "A factor on the scenes' counts." }),
    rounds: flag.integer({ min: 1, max: 20, default: ROUNDS, help: "Plays of each scene." }),
    scaling: flag.toggle({
      help: "Also measure how the cost grows, as a run with no --peer and no --scene does.",
    }),
    markdown: flag.toggle({ help: "Also print the comparisons as Markdown tables." }),
    json: flag.toggle({ help: "End with the comparisons of speed as one line of JSON." }),
  },
}, async ({ peer, scene, seed, size, count, rounds, scaling, markdown, json }) => {
  const results: report.Result[] = [], accuracies: report.Accuracy[] = [];
  console.log(report.headingLine());
  for (const name of scene.length > 0 ? new Set(scene) : SCENE_NAMES) {
    const engines = [tickwire, ...await loadPeers(peer, name)];
    const variant = sceneOf(name, { seed, size, count });
    using played = timeSteps(engines.map((engine) => ({ engine, scene: variant })), rounds);
    for (const result of compareSpeed(played)) {
      results.push(result);
      console.log(report.resultLine(result));
    }
    for (const accuracy of compareAccuracy(played)) {
      accuracies.push(accuracy);
      console.log(report.accuracyLine(accuracy));
    }
  }
  if (markdown) {
    console.log(`\n${report.speedTable(results)}`);
    if (accuracies.length > 0) console.log(`\n${report.accuracyTable(accuracies)}`);
  }
  console.log();
  if (scaling || peer.length + scene.length === 0) {
    for (const line of scalingLines(rounds)) console.log(line);
    console.log();
  }
  for (const line of report.summaryLines(results)) console.log(line);
  if (json) console.log(JSON.stringify(results));
});

function loadPeers(asked: readonly PeerName[], scene: SceneName): Promise<Engine[]> {
  const names = (Object.keys(PEERS) as PeerName[]).filter((name) =>
    asked.length > 0 ? asked.includes(name) : name !== "planck" || PLANCK_SCENES.includes(scene)
  );
  return Promise.all(names.map(async (name) => (await PEERS[name]()).engine));
}

/** Tickwire is the first that was `played`. */
function compareSpeed(played: readonly Played[]): report.Result[] {
  const rowsOf = (measure: report.Result["measure"], of: readonly Played[], micros: number[]) =>
    of.slice(1).map(({ scene, engine }, i) => ({
      scene: scene.name,
      measure,
      peer: engine.name,
      tickwireMicros: micros[0],
      peerMicros: micros[i + 1],
    }));
  const steps = rowsOf("step", played, played.map(({ micros }) => micros));
  const saving = played.filter(({ run }) => run.world.snapshot);
  if (saving.length === 1) return steps;
  return [
    ...steps,
    ...rowsOf("snapshot", saving, timeJobs(saving.map(({ run }) => snapshotJob(run)))),
    ...rowsOf("rollback", saving, timeJobs(saving.map(({ run }) => rollbackJob(run)))),
  ];
}

function compareAccuracy([ours, ...peers]: readonly Played[]): report.Accuracy[] {
  const theirs = peers.find(({ engine }) => engine.name === "box2d"), { scene } = ours;
  if (!theirs) return [];
  const [own, other] = [ours, theirs].map(({ moments }) => qualityOf(scene, moments));
  return (["overlap", "gap"] as const).flatMap((measure) => {
    const tickwire = own[measure], box2d = other[measure];
    return tickwire && box2d ? [{ scene: scene.name, measure, tickwire, box2d }] : [];
  });
}
