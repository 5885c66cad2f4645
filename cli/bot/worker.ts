// A worker thread: one swarm, started and stopped by messages.
import { rulesOf } from "../../engine/game/rules.ts";
import { loadSodiumCipher } from "../../net/host/sodium_cipher.ts";
import type { ToSwarm } from "./run.ts";
import { Swarm } from "./swarm.ts";

const scope = self as unknown as Pick<Worker, "postMessage" | "onmessage">;
let swarm: Promise<Swarm>;

scope.onmessage = ({ data }: MessageEvent<ToSwarm>) => {
  if (data === "stop") return swarm.then((it) => it.stop());
  swarm = Promise.all([import(data.gameUrl), loadSodiumCipher()]).then(([module, cipher]) =>
    new Swarm(
      { game: rulesOf(module.default), cipher },
      data.assignment,
      (event) => scope.postMessage(event),
    )
  );
};
