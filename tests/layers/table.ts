// What each part of the tree may touch. A new folder needs a row here.

/** What a layer may use of the runtime. `runtimes.ts` has the details. */
export type Runtime =
  | "exact" // The language, less what engines round differently.
  | "core" // The language alone: no I/O, clock, timer or entropy.
  | "web" // What browsers have too: no `Deno`, `node:` or package.
  | "deno" // Deno, `node:` and the packages that the npm package depends on.
  | "any";

/** A file belongs to the row with the longest path that matches, and may import its own layer. */
export interface Layer {
  readonly path: string;
  readonly runtime: Runtime;
  /** Other rows by their paths, and packages by their names. `net/*` is every row under `net/`. */
  readonly imports: readonly string[];
}

const BASICS = ["engine/members.ts", "engine/math/", "engine/state/"];
/** These share the API's definitions, and call nothing of it. A character is built on the API. */
const BENEATH_PHYSICS_API = [
  ...BASICS,
  ...["definitions.ts", "joint_definitions.ts", "storage/", "collision/", "solver/", "joints/"]
    .map((path) => `engine/physics/${path}`),
];
const WIRE = ["engine/*", "deps.ts", "net/protocol/"];
const CORES = [...WIRE, "net/room/", "net/client/", "net/record/", "net/lobby/", "net/simulator/"];
const NET = ["engine/*", "deps.ts", "net/*"];

// deno-fmt-ignore
export const LAYERS: readonly Layer[] = ([
  ["engine/version.ts",         "exact", []],
  ["engine/recent.ts",          "exact", []],
  ["engine/members.ts",         "web",   []], // It warns on the console.
  ["engine/math/",              "exact", []],
  ["engine/state/",             "exact", ["engine/members.ts", "engine/math/"]],
  ["engine/physics/",           "exact", [...BASICS, "engine/version.ts", "engine/physics/*"]],
  ["engine/physics/character/", "exact", [...BASICS, "engine/physics/*"]],
  ["engine/physics/editing/",   "exact", BENEATH_PHYSICS_API],
  ["engine/physics/collision/", "exact", BENEATH_PHYSICS_API],
  ["engine/physics/solver/",    "exact", BENEATH_PHYSICS_API],
  ["engine/physics/joints/",    "exact", BENEATH_PHYSICS_API],
  ["engine/physics/storage/",   "exact", BENEATH_PHYSICS_API],
  ["engine/physics/fractions.ts", "exact", BASICS],
  ["engine/physics/definitions.ts", "exact", [...BASICS, "engine/physics/fractions.ts"]],
  ["engine/physics/joint_definitions.ts", "exact", [...BASICS, "engine/physics/fractions.ts", "engine/physics/definitions.ts"]],
  ["engine/navigation/",        "exact", ["engine/*"]],
  ["engine/rewind/",            "exact", ["engine/*"]],
  ["engine/map/",               "exact", ["engine/*"]],
  ["engine/views/",             "exact", ["engine/*", "deps.ts"]],
  ["engine/game/",              "exact", ["engine/*"]],

  ["deps.ts",                   "core",  ["@noble/ciphers", "@noble/hashes"]],
  ["net/protocol/",             "core",  WIRE],
  ["net/room/",                 "core",  WIRE],
  ["net/client/",               "core",  [...WIRE, "net/record/"]],
  ["net/record/",               "core",  WIRE],
  ["net/lobby/",                "core",  [...WIRE, "net/room/", "net/record/", "@noble/ciphers", "@noble/hashes"]],
  ["net/simulator/",            "core",  CORES],
  ["net/connect/",              "web",   [...WIRE, "net/client/", "net/simulator/"]],
  ["net/host/",                 "deno",  NET],

  ["ui/",                       "web",   [...WIRE, "net/client/", "net/record/", "net/simulator/", "net/connect/"]],
  ["ui/host/",                  "deno",  [...NET, "ui/"]],

  ["mod.ts",                    "web",   [...WIRE, "net/client/", "net/record/", "net/simulator/", "net/connect/"]],
  ["navigation.ts",             "exact", ["engine/navigation/"]],
  ["testing.ts",                "core",  CORES],
  ["browser.ts",                "web",   ["ui/"]],
  ["host.ts",                   "deno",  [...NET, "ui/host/"]],

  ["games/",                    "web",   ["mod.ts", "browser.ts", "navigation.ts"]],
  ["games/tutorial/game_test.ts", "deno", ["games/", "testing.ts"]],
  ["cli/",                      "deno",  [...NET, "ui/*", "host.ts", "games/", "@std/cli", "cli/*"]],
  ["cli/sync_test/scales/",     "deno",  ["engine/*", "cli/", "typescript"]],
  ["server.ts",                 "deno",  ["cli/", "games/"]],
  ["client.ts",                 "deno",  ["cli/", "games/"]],

  ["tools/",                    "any",   ["*"]],
  ["bench/",                    "any",   ["*"]],
  ["tests/",                    "any",   ["*"]],
] as const).map(([path, runtime, imports]) => ({ path, runtime, imports }));

/** What files under `path` must leave alone, though their layer offers it: imports and globals. */
export const BANS: readonly { path: RegExp; name: RegExp }[] = [
  // A room knows a world only as a `RoomWorld`, and by the views that this opens.
  {
    path: /^net\/room\/(?!room_world|views\/)/,
    name: /^engine\/(physics\/|game\/(simulation|rules|match|contract)\.ts)/,
  },
  // The libraries can draw on the system's entropy, so one small file has them.
  { path: /^net\/lobby\/(?!signed_token)/, name: /^@noble\// },
  // A page needs the simulator's links, and would get a whole server with the rest.
  { path: /^(net\/connect|ui)\//, name: /^net\/simulator\/(?!lossy_link|profiles)/ },
  { path: /^net\/(?!connect\/hidden_tab)/, name: /^(globalThis\.)?(document|window)\b/ },
  { path: /^ui\/(?!host)/, name: /^(globalThis|self|window)\.process\b/ },
  { path: /^games\/(?!.*\bpage\b)/, name: /^(Math\.random|Date|performance|crypto)\b/ },
];
