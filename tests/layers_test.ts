// The rules are in layers/table.ts.
import { assert, assertEquals } from "@std/assert";
import { breaches, cycles, type Tree } from "./layers/breaches.ts";
import { parse } from "./layers/sources.ts";
import { LAYERS } from "./layers/table.ts";

const ROOT = new URL("../", import.meta.url);
const NOT_SOURCE = /^(\.|node_modules$|dist$)/;

function* readFolder(folder: string): Generator<[path: string, text: string]> {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(folder, ROOT))) {
    const path = folder + name;
    if (NOT_SOURCE.test(name)) continue;
    if (isDirectory) yield* readFolder(`${path}/`);
    else if (/\.m?[jt]sx?$/.test(name)) yield [path, Deno.readTextFileSync(new URL(path, ROOT))];
  }
}

const texts = new Map(readFolder("")), tree = parse(texts);

/** What `check` newly finds once each file has had its line added, in memory. */
function plant(check: (tree: Tree) => string[], lines: Record<string, string>): string[] {
  const edited = Object.entries(lines).map(([path, line]) =>
    [path, `${texts.get(path) ?? ""}\n${line}`] as const
  );
  const overlay = parse(new Map(edited)), before = new Set(check(tree));
  return check(new Map([...tree, ...overlay])).filter((found) => !before.has(found));
}

Deno.test("every file imports and uses only what its layer allows", () => {
  const found = breaches(tree);
  assert(found.length === 0, `tests/layers/table.ts does not allow these:\n${found.join("\n")}`);
});

Deno.test("no imports form a cycle, even of types", () => {
  const found = cycles(tree);
  assert(found.length === 0, `These files import each other:\n${found.join("\n")}`);
});

Deno.test("every row of the table has files", () => {
  const isEmpty = ({ path }) => !tree.keys().some((file) => file.startsWith(path));
  assertEquals(LAYERS.filter(isEmpty), []);
});

const IN_A_CORE = "net/protocol/link.ts";

Deno.test("an import is caught however it is written", () => {
  const ROOM = "net/room/room.ts";
  for (
    const [line, target] of [
      [`import { Room } from "../room/room.ts";`, ROOM],
      [`import type { Room } from '../room/room.ts';`, ROOM],
      [`import * as room from "./../protocol/../room/room.ts";`, ROOM],
      [`import "../room/room.ts";`, ROOM],
      [`export * from "../room/room.ts";`, ROOM],
      [`export type { Room } from "../room/room.ts";`, ROOM],
      [`type Room = import("../room/room.ts").Room;`, ROOM],
      ["const load = () => import(`../room/room.ts`);", ROOM],
      [`import { readFileSync } from "node:fs";`, "node:fs"],
      [`import fs = require("fs");`, "fs"],
      [`import { createClient } from "redis";`, "redis"],
      [`import "npm:@noble/hashes@2/utils.js";`, "@noble/hashes"],
      [`import "https://example.com/mod.ts";`, "https://example.com/mod.ts"],
      [`import { connect } from "tickwire";`, "mod.ts"],
      [`import { startServer } from "@tickwire/tickwire/host";`, "host.ts"],
      [`import config from "../../deno.json" with { type: "json" };`, "deno.json"],
    ]
  ) assertEquals(plant(breaches, { [IN_A_CORE]: line }), [`${IN_A_CORE} imports ${target}`], line);
});

Deno.test("what a layer offers is still caught where it is banned", () => {
  for (
    const [path, line, breach] of [
      [
        "net/room/room.ts",
        `import "../../engine/game/simulation.ts";`,
        "imports engine/game/simulation.ts",
      ],
      ["net/lobby/gate.ts", `import "@noble/hashes/utils.js";`, "imports @noble/hashes"],
      [
        "net/connect/connect.ts",
        `import "../simulator/server.ts";`,
        "imports net/simulator/server.ts",
      ],
      ["net/connect/connect.ts", "document.title;", "uses document.title"],
      ["ui/page/page.ts", "globalThis.process;", "uses globalThis.process"],
      ["games/arena/tanks.ts", "Math.random();", "uses Math.random"],
    ]
  ) assertEquals(plant(breaches, { [path]: line }), [`${path} ${breach}`]);
});

Deno.test("a worker's script counts as an import", () => {
  for (
    const url of [
      `new URL("../../cli/bot/worker.ts", import.meta.url)`,
      `import.meta.resolve("../../cli/bot/worker.ts")`,
    ]
  ) {
    assertEquals(plant(breaches, { "net/host/planted.ts": `new Worker(${url});` }), [
      "net/host/planted.ts imports cli/bot/worker.ts",
    ]);
  }
});

Deno.test("a core's reach for the outside is caught however it is written", () => {
  for (
    const [line, name] of [
      ["new Date();", "Date"],
      ["const { now } = Date;", "Date.now"],
      ["class Stamp extends Date {}", "Date"],
      ["crypto.getRandomValues(new Uint8Array(4));", "crypto.getRandomValues"],
      ["const tools = { crypto };", "crypto"],
      ["const { clock = performance } = {};", "performance"],
      ["Math.random();", "Math.random"],
      [`Math["random"]();`, "Math.random"],
      ["const { floor, random: roll } = Math;", "Math.random"],
      ["const { floor, ...others } = Math;", "Math"],
      ["const maths = Math;", "Math"],
      ["const pick = (name) => Math[name];", "Math"],
      ["(globalThis as any).counter++;", "globalThis.counter"],
      ["queueMicrotask(() => {});", "queueMicrotask"],
      ["const later = setTimeout;", "setTimeout"],
      ["`${console.log(1)}`;", "console.log"],
      ["AbortSignal.timeout(1);", "AbortSignal.timeout"],
      ["new WeakRef({});", "WeakRef"],
      [`Function("return 1")();`, "Function"],
      ["import.meta.url;", "import.meta"],
      ["const load = (name) => import(name);", "import()"],
      ["declare const Deno: { pid: number }; Deno.pid;", "Deno.pid"],
      ["let socket: Deno.Conn;", "Deno"],
      ["interface fetch {} fetch('/');", "fetch"],
      ["{ const fetch = 1; } fetch('/');", "fetch"],
    ]
  ) assertEquals(plant(breaches, { [IN_A_CORE]: line }), [`${IN_A_CORE} uses ${name}`], line);
});

Deno.test("what only looks like a breach is let be", () => {
  const line = `
    // import "node:fs"; Date.now();
    const text = 'import "node:fs"; new Date()', { floor } = Math;
    function stamp({ crypto, Date: clock }, performance) {
      console: for (;;) break console;
      return { fetch: crypto.setTimeout(clock.now(), performance.now()) };
    }`;
  assertEquals(plant(breaches, { [IN_A_CORE]: line }), []);
});

Deno.test("each layer is kept from those above and beside it", () => {
  for (
    const [folder, ...targets] of [
      ["engine/math", "engine/state/block.ts", "deps.ts"],
      ["engine/state", "engine/physics/physics.ts"],
      ["engine/physics", "engine/game/rules.ts"],
      ["engine/physics/solver", "engine/physics/bodies.ts", "engine/physics/character/any.ts"],
      ["engine/game", "net/protocol/bits.ts", "mod.ts"],
      ["net/protocol", "net/client/client.ts", "net/record/replay.ts"],
      ["net/room", "net/lobby/gate.ts", "net/client/client.ts", "net/simulator/simulate.ts"],
      ["net/client", "net/room/room.ts", "net/connect/connect.ts"],
      ["net/lobby", "net/client/client.ts", "net/host/log.ts"],
      ["net/simulator", "net/connect/connect.ts", "net/host/log.ts"],
      ["net/connect", "net/host/log.ts", "net/room/room.ts", "ui/parts/dom.ts"],
      ["net/host", "ui/host/page.ts", "cli/command/flag.ts", "games/built_in.ts"],
      ["ui/page", "ui/host/page.ts", "net/host/log.ts", "cli/init.ts"],
      ["games/arena", "engine/math/fixed.ts", "ui/parts/stage.ts", "host.ts"],
      ["cli/bot", "tools/api.ts", "tests/support/scratch.ts", "bench/plot.ts"],
    ]
  ) {
    const path = `${folder}/planted.ts`, toRoot = folder.replace(/[^/]+/g, "..");
    const lines = targets.map((target) => `import "${toRoot}/${target}";`).join("\n");
    assertEquals(plant(breaches, { [path]: lines }), targets.map((to) => `${path} imports ${to}`));
  }
});

Deno.test("each layer is kept to its runtime, and a new folder needs a row", () => {
  for (
    const [path, line, breach] of [
      ["engine/math/trig.ts", "Math.sin(1);", "uses Math.sin"],
      ["ui/parts/dom.ts", "Deno.cwd();", "uses Deno.cwd"],
      ["ui/parts/dom.ts", "globalThis.Deno.cwd();", "uses globalThis.Deno"],
      ["ui/parts/dom.ts", `import "node:path";`, "imports node:path"],
      ["net/connect/connect.ts", "Buffer.alloc(1);", "uses Buffer.alloc"],
      ["net/host/log.ts", `import "fast-check";`, "imports fast-check"],
      ["net/voice/mod.ts", "", "is in no layer"],
    ]
  ) assertEquals(plant(breaches, { [path]: line }), [`${path} ${breach}`]);
});

Deno.test("a cycle is caught, of any length and through any kind of import", () => {
  assertEquals(plant(cycles, { "net/a.ts": `import "./a.ts";` }), ["net/a.ts → net/a.ts"]);
  const ring = {
    "net/a.ts": `import type { B } from "./b.ts";`,
    "net/b.ts": `export * from "./c.ts";`,
    "net/c.ts": `const load = () => import("./a.ts");`,
  };
  assertEquals(plant(cycles, ring), ["net/a.ts → net/b.ts → net/c.ts → net/a.ts"]);
  assertEquals(plant(cycles, { ...ring, "net/c.ts": "" }), []);
});
