// `deno run -A tools/pin_release_1.ts [FILE]`: bundles release 1's engine and samples from the
// repository's history, and says whether that gives the pinned file. With FILE it writes it there.
import { readdirSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import "../deps.ts"; // The bundler finds only the packages that this process has loaded.
import { bundle } from "../ui/host/bundle.ts";
import { PINNED_HASH } from "../ui/host/release_1/pinned.ts";
import { sha256 } from "../ui/host/resource.ts";

const COMMIT = "ae50128";
const SAMPLES = ["arena", "football"];
/** All that a game or its page can import. The host is left out: it needs Deno and packages. */
const MODULES =
  /^((mod|browser|testing)|(engine|net\/(browser|client|protocol|record|simulator))\/.*|games\/\w+\/\w+)\.ts$/;

const HEADER = `// Release 1's engine and samples. tools/pin_release_1.ts made this from ${COMMIT}.
// deno-fmt-ignore-file
// deno-lint-ignore-file`;

/** The one change: the page only shows replays, so its connection is closed before it opens. */
const IDLE_CONNECT = `import { connect as join } from "../connect.ts";
function connect(game) {
  const idle = join(game, { resume: false, manual: true });
  idle.disconnect();
  return idle;
}`;

async function run(program: string, ...args: string[]): Promise<void> {
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const { success } = await new Deno.Command(program, { args, cwd }).spawn().status;
  if (!success) throw new Error(`${program} failed. It needs a clone with commit ${COMMIT}.`);
}

async function pin(folder: string): Promise<string> {
  await run("git", "archive", "--output", `${folder}/release.tar`, COMMIT);
  await run("tar", "-xf", `${folder}/release.tar`, "-C", folder);
  const page = `${folder}/net/browser/page/open_page.ts`;
  const text = await Deno.readTextFile(page);
  await Deno.writeTextFile(page, text.replace(/^import { connect } .*/m, IDLE_CONNECT));

  const urlOf = (path: string): string => JSON.stringify(pathToFileURL(`${folder}/${path}`).href);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/")).filter((path) => MODULES.test(path)).sort();
  const pages = SAMPLES.map((name) =>
    `${name}: () => import(${urlOf(`games/${name}/page/main.ts`)})`
  );
  const source = `${paths.map((path, i) => `import * as m${i} from ${urlOf(path)};`).join("\n")}
    export const modules = { ${paths.map((path, i) => `"${path}": m${i}`).join()} };
    export const pages = { ${pages.join()} };`;
  const { script, problem } = await bundle(source, { keepNames: true, banner: HEADER });
  if (problem !== undefined) throw new Error(problem);
  return script;
}

const folder = await Deno.makeTempDir();
const script = await pin(folder).finally(() => Deno.remove(folder, { recursive: true }));
const hash = await sha256(script), isPinned = hash === PINNED_HASH;
if (Deno.args[0]) await Deno.writeTextFile(Deno.args[0], script);
console.log(`${hash} is ${isPinned ? "" : "not "}the pinned hash.`);
Deno.exit(isPinned ? 0 : 1);
