// `deno task test:install`: installs the package as its users do. It needs the npm registry and a
// few minutes, and so is no part of the suite.
import { assert, assertEquals, assertMatch } from "@std/assert";
import manifest from "../../package.json" with { type: "json" };
import { Guide } from "../docs/guide.ts";
import { awaitPage, outputOf, playTutorial, tutorial, withServer } from "../docs/play_tutorial.ts";
import { fixture } from "../map/support.ts";
import { fixturePath, writeMarbles } from "../record/marbles.ts";
import { launchChromium } from "../support/chromium.ts";
import { freePort, Process, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { freshClone, Project } from "./project.ts";

const TYPESCRIPT = `typescript@${manifest.devDependencies.typescript}`;

Deno.test("deno publish would accept the package", async () => {
  await outputOf(new Process(Deno.execPath(), ["publish", "--dry-run", "--allow-dirty"]));
});

testWith("chromium", "installed from a git URL", async ({ step }, chromium) => {
  using scratch = scratchFolder();
  const clone = await freshClone(`${scratch.path}/clone`);
  const project = new Project(`${scratch.path}/game`);
  await project.run("npm", "init", "-y");
  await project.run("npm", "install", `git+file://${clone.folder}`, TYPESCRIPT);
  await project.run("npx", "tickwire", "init");

  await step("it runs the arena, its page and its tools", () => playArena(project, chromium));
  await step("it has types, and runs under Node", () => runUnderNode(project));
});

testWith("chromium", "installed from a tarball", async ({ step }, chromium) => {
  using scratch = scratchFolder();
  const clone = await freshClone(`${scratch.path}/clone`);
  const tarball = `${clone.folder}/${(await clone.run("npm", "pack", "--silent")).trim()}`;
  const project = new Project(`${scratch.path}/coins`);
  await project.run("npm", "init", ...tutorial.argumentsOf("npm init"));
  const [deno, printedTarball] = tutorial.argumentsOf("npm install");
  assertEquals(printedTarball.split("/").at(-1), tarball.split("/").at(-1));
  await project.run("npm", "install", `${deno}@${Deno.version.deno}`, tarball, TYPESCRIPT);
  await project.run("npx", "tickwire", "init");

  await step("it runs the arena, its page and its tools", () => playArena(project, chromium));
  await step("it has types, and runs under Node", () => runUnderNode(project));
  await step("the tutorial works as printed", async () => {
    await playTutorial(project.tickwire, chromium);
    assertMatch(await project.run("npx", "deno", ...tutorial.argumentsOf("npx deno")), /1 passed/);
  });
  await step("it imports a map", () => importMap(project));
  await step("dev follows an edit", () => followEdit(project, chromium));
  await step("the guide to PixiJS and Vite works as printed", () => playPixi(project, chromium));
});

Deno.test("installed from a folder, it runs a game that imports as a bundler would", async () => {
  using scratch = scratchFolder();
  const clone = await freshClone(`${scratch.path}/clone`);
  const project = new Project(`${scratch.path}/game`);
  await project.run("npm", "init", "-y");
  await project.run("npm", "install", clone.folder);
  await project.run("npx", "tickwire", "init");
  project.write("mod.ts", `export { default } from "./game";`);
  const syncTest = project.tickwire("sync-test", ["--game", "mod.ts", "--duration", "1"]);
  assertMatch(await outputOf(syncTest), /coins stayed in sync/);
});

async function playArena(project: Project, chromium: string): Promise<void> {
  const npx = (...args: string[]) => project.run("npx", "tickwire", ...args);
  await withServer(project.tickwire, ["--data", "matches", "--workers", "2"], async (url) => {
    const bots = ["--server", url, "--bots", "4", "--workers", "2", "--duration", "5"];
    assertMatch(await npx("bot", ...bots, "--json"), /"connected":4,.*"desyncs":0,/);
    assertMatch(await (await fetch(`${url}/metrics`)).text(), /^tickwire_/m);

    await awaitPage(url);
    await using browser = await launchChromium(chromium);
    const tab = await browser.open(url);
    await tab.waitForFunction(() => globalThis.tickwire?.connection.totals.hashChecks > 60);
    assertEquals(tab.problems, []);
  });
  await withServer(project.tickwire, ["--game", "lanes", "--bots", "9"], async (url) => {
    await awaitPage(url);
    await using browser = await launchChromium(chromium);
    const tab = await browser.open(url);
    await tab.getByRole("button", { name: "knight" }).waitFor();
    assertEquals(tab.problems, []);
  });
  const replay = [...Deno.readDirSync(`${project.folder}/matches`)]
    .find(({ name }) => name.endsWith(".replay"))!;
  assertMatch(await npx("replay", "verify", `matches/${replay.name}`), /every hash agrees/);
  assertMatch(
    await npx("replay", "info", `matches/${replay.name}`),
    /^Build +[0-9a-f]{64}\nSettings/m,
  );
  const old = (name: string) => fixturePath(`release-1/${name}.replay`);
  assertMatch(await npx("replay", "show", old("football"), "--tick", "9"), /^Tick 9/);
  const moved = writeMarbles(`${project.folder}/marbles`, { '"tickwire"': '"../gone/mod.ts"' });
  assertMatch(await npx("replay", "verify", old("marbles"), "--game", moved), /every hash agrees/);
  assertMatch(await npx("sync-test", "--game", "football", "--duration", "2"), /stayed in sync/);
  assertMatch(await npx("relay", "--help"), /Usage: npx tickwire relay/);
}

async function importMap(project: Project): Promise<void> {
  for (const name of ["keep.tmx", "keep.tsx", "barrel.tx"]) project.write(name, fixture(name));
  assertMatch(await project.run("npx", "tickwire", "map", "keep.tmx", "--json"), /"width":20,/);
  const game = Deno.readTextFileSync(`${project.folder}/game.ts`)
    .replace("maxPlayers: 8,", "$& data: { map },");
  project.write("keep.ts", `import map from "./keep.map.ts";\n${game}`);
  const syncTest = project.tickwire("sync-test", ["--game", "keep.ts", "--duration", "1"]);
  assertMatch(await outputOf(syncTest), /coins stayed in sync/);
}

async function followEdit(project: Project, chromium: string): Promise<void> {
  const dev = project.tickwire("dev", ["--game", "game.ts", "--port", "0"]);
  const game = Deno.readTextFileSync(`${project.folder}/game.ts`);
  try {
    await using browser = await launchChromium(chromium);
    const tab = await browser.open((await dev.printed(/http:\/\/127\.0\.0\.1:\d+/))[0]);
    const has = (name) => name in (globalThis.tickwire?.connection.confirmed?.state ?? {});
    await tab.waitForFunction(has, "coin");
    project.write("game.ts", game.replace("coinsTaken: field.int,", "$& added: field.int,"));
    await tab.waitForFunction(has, "added");
    project.write("game.ts", game.replace("physics.step();", "physics.stop();"));
    await dev.printed(/game\.ts:\d+: The game failed on tick \d+: .*stop is not a function/);
  } finally {
    await dev.stop("SIGTERM");
    project.write("game.ts", game);
  }
}

async function runUnderNode(project: Project): Promise<void> {
  project.write(
    "node.mts",
    `import { connect, fx, OfflineMatch } from "tickwire";
    import { signAdmission } from "tickwire/host";
    import { simulate } from "tickwire/testing";
    import game from "./game.mts";
    // @ts-expect-error: a plain number is no Fixed.
    fx.add(1, 2);

    export async function play(server: string): Promise<void> {
      const offline = new OfflineMatch(game, { seed: 1 }), simulated = simulate(game);
      offline.addBot();
      offline.step(600);
      simulated.run({ seconds: 2 });
      signAdmission("s".repeat(32), { player: "node", expiresAtMs: Date.now() });
      console.log(offline.world.hash(), simulated.report().hashChecks > 0);

      const player = connect(game, { server });
      await player.live();
      while (player.totals.hashChecks < 30) await new Promise((go) => setTimeout(go, 50));
      console.log(player.transport, player.totals.desyncs);
      player.leave();
    }`,
  );
  project.write("game.mts", tutorial.files["game.ts"]);
  const strictly = ["--strict", "--target", "esnext", "--rewriteRelativeImportExtensions"];
  await project.run("npx", "tsc", ...strictly, "--module", "nodenext", "node.mts");
  await project.run("npx", "tsc", ...strictly, "--module", "preserve", "--noEmit", "page.ts");

  await withServer(project.tickwire, ["--game", "game.ts"], async (url) => {
    project.write("main.mjs", `import { play } from "./node.mjs"; await play("${url}");`);
    const onNode = await project.run("node", "main.mjs");
    assertMatch(onNode, /^-?\d+ true\nWebSocket 0\n$/);
    assertEquals(onNode, await project.run(Deno.execPath(), "run", "-A", "--no-lock", "main.mjs"));
  });
}

async function playPixi(project: Project, chromium: string): Promise<void> {
  const guide = new Guide("pixi.md"), port = String(freePort());
  guide.saveFilesIn(project.folder);
  await project.run("npm", "install", ...guide.argumentsOf("npm install"));
  const strictly = ["--strict", "--skipLibCheck", "--noEmit", "--allowImportingTsExtensions"];
  await project.run("npx", "tsc", ...strictly, "--types", "vite/client", "main.ts");

  const args = guide.argumentsOf("npx tickwire server").map((it) => it.replace("5173", port));
  await withServer(project.tickwire, args, async (url) => {
    const env = { VITE_SERVER: url };
    await outputOf(project.start("vite", ["build"], env));
    for (const mode of ["dev", "preview"]) {
      await using vite = project.start("vite", [mode, "--port", port, "--strictPort"], env);
      await vite.printed(/Local:/);
      await using browser = await launchChromium(chromium);
      const tab = await browser.open(`http://localhost:${port}`);
      await tab.waitForFunction(() => document.title === "Coins: live");

      // The player's disc is on the screen, and answers the keys.
      const whereIsCyan = async () => tab.evaluate(findCyan, [...await tab.screenshot()]);
      const start = await until("the player's disc", whereIsCyan);
      await tab.keyboard.down(start.isLeft ? "KeyD" : "KeyA");
      await until("it to cross", async () => (await whereIsCyan())?.isLeft === !start.isLeft);
      assert(tab.problems.length === 0, tab.problems.join("\n"));
    }
  });
}

/** Runs in the page: which half of a screenshot has a pixel of pure cyan, if one has. */
async function findCyan(png: number[]): Promise<{ isLeft: boolean } | undefined> {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)])), { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext("2d")!;
  context.drawImage(image, 0, 0);
  const at = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer)
    .indexOf(0xffffff00);
  return at < 0 ? undefined : { isLeft: at % width < width / 2 };
}
