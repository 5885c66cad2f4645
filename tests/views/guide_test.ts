import { assert, assertEquals, assertLess, assertMatch, assertRejects } from "@std/assert";
import { details } from "../../cli/sync_test/report.ts";
import { field, OfflineMatch, table } from "../../mod.ts";
import { gameWith, test } from "../sync_test/support.ts";

const root = new URL("../../", import.meta.url);

/** The tutorial's game, after the first so many of the guide's edits. */
async function edited(count) {
  let code = Deno.readTextFileSync(new URL("games/tutorial/game.ts", root));
  const guide = Deno.readTextFileSync(new URL("docs/views.md", root));
  for (const [, diff] of [...guide.matchAll(/^```diff\n(.*?)^```$/gms)].slice(0, count)) {
    const without = (mark) => diff.replace(mark, "").replace(/^./gm, "");
    assert(code.includes(without(/^\+.*\n/gm)), diff);
    code = code.replace(without(/^\+.*\n/gm), without(/^-.*\n/gm));
  }
  code = code.replace('"tickwire"', `"${new URL("mod.ts", root)}"`);
  return (await import(`data:text/typescript,${encodeURIComponent(code)}`)).default;
}

async function reportOf(game) {
  const reached = await test(game, 40, { players: 2, depth: 1, tickRate: 10 });
  const code = { doubtfulPowers: [], unparsed: [], ranOutsideRules: [], functionCount: 0 };
  return { text: details(reached, code, []).join("\n"), bytes: reached.views.bytes };
}

Deno.test("each edit of the guide does what it says, by the sync test's report", async () => {
  const first = await reportOf(await edited(1));
  assertMatch(first.text, /Its step threw on a view.*\n +on \d+ of \d+ ticks.*TypeError/);
  const mended = await reportOf(await edited(3));
  assertEquals(mended.text.includes("threw"), false);
  assertEquals(mended.text.includes("ran only for the bot"), false);
  assertMatch(mended.text, /Patches took [\d.]+ bytes a second[^]* physics\.bodies\.velocityX/);
  assertLess((await reportOf(await edited(4))).bytes, mended.bytes);

  const match = new OfflineMatch(await edited(5)), counts = new Set();
  for (let i = 0; i < 4; i++) match.addBot();
  for (let tick = 0; tick < 300; tick++) {
    match.step();
    const { discs } = match.seenBy(0).state;
    counts.add(discs.size);
    assert([...discs].every(({ index, score }) => index === 0 || score === 0));
  }
  assert(counts.size > 1 && [...match.truth.state.discs].some(({ score }) => score > 0));
});

Deno.test("the sync test refuses views that change the world, and names a body left in sight", async () => {
  const audience = ({ seat }) => seat;
  const drawing = gameWith(() => {}, { views: { audience, hide: ({ random }) => random.bits() } });
  await assertRejects(() => test(drawing), Error, "views changed the world: random");
  const careless = gameWith(() => {}, {
    physics: {},
    state: { tanks: table(4, { hull: field.handle() }) },
    setup: ({ state, physics }) => state.tanks.spawn().hull = physics.bodies.create({}),
    views: { audience, hide: ({ state }, _, hide) => hide(state.tanks) },
  });
  assertMatch((await reportOf(careless)).text, /stayed in sight.*\n +tanks\.hull/);
});
