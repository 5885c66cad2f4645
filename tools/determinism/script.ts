// What every engine runs, once it is bundled. It prints the scenes' hashes as JSON.
import { playPlainScenes, playScenes } from "./scenes.ts";

/**
 * Plain numbers rest on the compilers as well as the interpreters, so their scenes are played again
 * and again until the top tier has them. To see that it does, bundle this file and run it with V8's
 * `--trace-opt` or JavaScriptCore's `--reportFTLCompileTimes=true`, or call SpiderMonkey's `inIon()`
 * from the function in question.
 */
const REPEATS = 10;
/** An engine that is this slow, as under qemu, repeats no more. */
const PATIENCE_MS = 30_000;

const startMs = Date.now(), hashes = playScenes();
for (let i = 0; i < REPEATS && Date.now() - startMs < PATIENCE_MS; i++) {
  for (const [scene, hash] of Object.entries(playPlainScenes())) {
    if (hash !== hashes[scene]) throw new Error(`${scene} changed as it was optimised.`);
  }
}

// The shells of JavaScriptCore and SpiderMonkey have `print`, and Deno has not.
const say = (globalThis as { print?: (line: string) => void }).print ?? console.log;
say(JSON.stringify(hashes));
