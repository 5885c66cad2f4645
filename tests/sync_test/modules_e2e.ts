import { assertEquals, assertMatch } from "@std/assert";
import { scratchFolder } from "../support/scratch.ts";
import { command } from "./support.ts";

const from = (path) => JSON.stringify(new URL(`../../${path}`, import.meta.url).href);

/** Tests a game of two files, saved on Windows after `npm init`. `step` starts on line 10. */
async function testGame({ helpers, step, members = "", ticks = 1, rate = ["--tick-rate", "10"] }) {
  using scratch = scratchFolder();
  const folder = `${scratch.path}/my game (100%)`;
  const save = (name, text) =>
    Deno.writeTextFileSync(`${folder}/${name}`, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(`${folder}/package.json`, `{ "type": "commonjs" }`);
  save("helpers.js", helpers);
  save(
    "game.ts",
    `import { defineGame, field, input } from ${from("mod.ts")};
    import { invariants } from ${from("engine/state/invariant.ts")};
    import * as helpers from "./helpers.js";
    interface Erased {
      line: number;
    }
    export default defineGame({
      name: "toy", version: 1, maxPlayers: 2, input: { act: input.button() }, state: { x: field.int },
      step({ state, tick }) {
        ${step}
      },
      bot: (controls) => () => controls.setInput({ act: helpers.forBot?.() }),
      ${members}
    });`,
  );
  const { code, text } = await command(
    "--game",
    folder,
    "--duration",
    `${ticks / 10}`,
    ...rate,
  );
  return { code, text: text.replaceAll(`${folder}/`, "") };
}

Deno.test("a game that is sound passes, and is told what did not run", async () => {
  const { code, text } = await testGame({
    helpers: `/** Neither 1.1 ** 3 nor Math.sin(1). */
      export const TEXT = "1.1 ** 3", WHOLE = 2 ** 16 + Math.pow(10, 3) + Math.cos(0);
      const LEAN = Math.sin(1) + Math.random();
      export const forBot = () => LEAN ** 1.3 > 1;
      export function draw(age) { return [age].map((it) => it ** 1.7); }
      export const many = [${"() => {},\n".repeat(25)}];
      export { bytesToHex } from "@noble/ciphers/utils.js";`,
    step:
      `state.x = helpers.WHOLE + 2 ** 8 + Number(3n ** BigInt(tick)) + Number(invariants.enabled);
      state.x += tick ** 3;
      if (tick < 0) state.x = 1.1 ** tick;`,
    members: `predictInput: () => ({}), result: () => 1, checkInput: () => true,
      unused(a: number): void {},`,
    ticks: 2,
  });
  assertEquals(code, 0, text);
  const paragraphs = text.trim().replace(/(:\d+):\d+/g, "$1").split("\n\n");
  const [atLoad, powers, , neverRan] = paragraphs.slice(-4).map((it) => it.split("\n  "));
  assertEquals(atLoad.slice(1), ["helpers.js:3  Math.sin", "helpers.js:3  Math.random"]);
  assertEquals(powers.slice(1), ["game.ts:11", "game.ts:12"]);
  assertEquals([...neverRan.slice(0, 4), neverRan.at(-1)], [
    "28 of the game's 35 functions never ran, and went untested (1 of them inside these):",
    "game.ts:16  unused",
    "helpers.js:5  draw",
    "helpers.js:6  (anonymous)",
    "and 7 more",
  ]);
});

Deno.test("what is computed at load is caught if the data or a world depends on it", async () => {
  const { code, text } = await testGame({
    helpers: `const { sin } = Math;
      export const WAVE = [1, 2].map((i) => Math.round(99 * sin(i)));
      export let growth = 1.1; growth **= 7;
      export const LUCKY = Math.random() < 0.01, STARTED = Date.now();`,
    step: `state.x = helpers.WAVE[tick] + Number(helpers.LUCKY);`,
    members: `data: { growth: helpers.growth },`,
  });
  assertEquals([code, ...text.split("\n").filter((line) => line.startsWith(" "))], [
    1,
    "  Math.sin at helpers.js:2:61 changes tick 1",
    "  ** at helpers.js:3:39 changes the game's data or declarations",
    "  Math.random at helpers.js:4:33 changes tick 1",
  ]);
});

Deno.test("a slip in TypeScript is caught at its line, whatever was rewritten before it", async () => {
  const step = (slip) =>
    `state.x = [1].map((a: number) => a ** 2 + a ** 2)[0] +
      ${slip} +
      tick;`;
  const power = await testGame({ helpers: "", step: step("1.5 ** 1.5") });
  assertMatch(power.text, /^toy failed the sync test. Tick 1: 1.5 \*\* 1.5 was .* game.ts:11:7\./);
  const call = await testGame({ helpers: "", step: step("Math.exp(1)") });
  assertMatch(call.text, /Math.exp was called at game.ts:11:12\./);
});

Deno.test("a ratio of inexact values fails, and what could not be tested is told", async () => {
  const ratio = await testGame({
    helpers: "export const SLOPE = Math.sin(1) / Math.cos(1);",
    step: "state.x = Math.round(1000 * helpers.SLOPE);",
  });
  assertMatch(ratio.text, /Math\.sin at helpers\.js:1:\d+ changes tick 1/);
  const { code, text } = await testGame({
    helpers: `export const ONE = Math.sin(Math.PI / 2);
      if (ONE !== 1) throw new Error("A bad table.");
      export function forBot() { return Math.random() > 0.5; }`,
    step: "if (tick < 0) helpers.forBot();",
    ticks: 2,
  });
  assertMatch(text, /could not be tested.*\n +helpers\.js:1:\d+ +Math\.sin/);
  assertMatch(text, /only for the bot.*\n +helpers\.js:3:\d+ +forBot\n/);
  assertEquals([ratio.code, code], [1, 0]);
});

Deno.test("a plain game is played at its own rate, and ** in it is mended with math", async () => {
  const game = { helpers: "", members: `numbers: "plain", tickRate: 20,`, rate: [] };
  const { text } = await testGame({ ...game, step: "if (tick === 2) state.x = 1.1 ** 3;" });
  assertMatch(text, /Tick 2: 1.1 \*\* 3 was computed at game.ts:10:\d+\.\n.*math\.pow/);
  const passed = await testGame({ ...game, step: "state.x = tick / 3;" });
  assertMatch(passed.text, /^toy stayed in sync for 2 ticks.*\n\nIt played/);
});

Deno.test("a plain game may not take the helpers for Fixed, but may have namesakes", async () => {
  const { code, text } = await testGame({
    helpers: `import { fx as f, field } from ${from("mod.ts")};
      import * as tickwire from ${from("mod.ts")};
      export { vector } from ${from("mod.ts")};
      export const unreached = () => tickwire.fixed(f.ONE), { vec } = tickwire;
      export const fixed = field.fixed, fx = { sparks: tickwire.field.vector };`,
    step: "state.x = [helpers.fx, helpers.fixed, helpers.vector].length;",
    members: `numbers: "plain",`,
  });
  assertEquals([code, ...text.replace(/:\d+$/gm, "").match(/^ .*/gm)], [
    1,
    "  vector at game.ts:10",
    "  fx at helpers.js:1",
    "  vector at helpers.js:3",
    "  fixed at helpers.js:4",
    "  vec at helpers.js:4",
  ]);
});

Deno.test("a Fixed game fails on a mix-up, and hears of an unknown member only once", async () => {
  const { code, text } = await testGame({
    helpers: "",
    step: "",
    members: `colour: 3, data: { price: 300 }, result: ({ data }) => 1000 - data.price,`,
  });
  assertEquals([code, text.match(/Unknown member/g).length], [1, 1]);
  assertMatch(
    text,
    /^toy failed the sync test. In its code: .*\n +game.ts:13:\d+ +1000 - data.price$/m,
  );
});
