// What every engine runs, once it is bundled. It prints the scenes' hashes as JSON.
import { playScenes } from "./scenes.ts";

// The shells of JavaScriptCore and SpiderMonkey have `print`, and Deno has not.
const say = (globalThis as { print?: (line: string) => void }).print ?? console.log;
say(JSON.stringify(playScenes()));
