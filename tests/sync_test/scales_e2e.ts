import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import { checkScales, refuseMixUps, scaleWarning } from "../../cli/sync_test/scales/check.ts";

const SAMPLE = new URL("games/mixes_scales.ts", import.meta.url);

function rulesIn(folder) {
  const url = new URL(`../../${folder}/`, import.meta.url);
  return [...Deno.readDirSync(url)].filter(({ name }) => name.endsWith(".ts"))
    .map(({ name }) => url + name);
}

Deno.test("a Fixed that is taken for an ordinary number is found, and right code is not", async () => {
  const sound = [
    "games/arena",
    ...["games/football", "examples/tutorial", "hosting"].map((it) => `tests/releases/1/${it}`),
  ];
  const report = await checkScales([SAMPLE.href, ...sound.flatMap(rulesIn)]);
  assertEquals(report.unchecked, undefined);
  const lines = Deno.readTextFileSync(SAMPLE).split("\n");
  assertEquals(
    report.mixUps.map(({ place, isSure }) =>
      `${place.url}:${place.line} ${isSure ? "sure" : "doubt"}`
    ),
    lines.flatMap((line, i) =>
      /\/\/ (sure|doubt)$/.exec(line)?.slice(1).map((mark) => `${SAMPLE}:${i + 1} ${mark}`) ?? []
    ),
  );

  const { message } = assertThrows(() => refuseMixUps(report, false));
  assertMatch(message, /mixes_scales.ts:\d+:5 {2}1000 - data.price\n.*Write fixed\(1000\),/);
  const doubts = { mixUps: report.mixUps.filter(({ isSure }) => !isSure) };
  refuseMixUps(doubts, false);
  assertMatch(scaleWarning(doubts), /^Warning[^]* hp < 50\n +It compares a Fixed with an ordinary/);
  assertThrows(() => refuseMixUps(doubts, true), Error, "hp < 50");
});

Deno.test("a game that cannot be checked is told so in one line", async () => {
  assertMatch(scaleWarning(await checkScales(["file:///game.js"])), /^.* not in TypeScript.*$/);
  const noImports = new URL("../../engine/version.ts", import.meta.url).href;
  assertMatch(scaleWarning(await checkScales([noImports])), /^.* types were not found\.$/);
});

Deno.test("the type check refuses a Fixed where an ordinary number belongs", async () => {
  const check = new Deno.Command(Deno.execPath(), {
    args: ["check", new URL("games/typed_scales.ts", import.meta.url).href],
  });
  const { code, stderr } = await check.output();
  assertEquals(code, 0, new TextDecoder().decode(stderr));
});
