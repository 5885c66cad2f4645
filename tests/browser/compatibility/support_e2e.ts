// The oldest browsers that the manual names have all that the page uses, by MDN's data.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { parse } from "acorn";
import { plainHtml } from "../../../ui/host/plain_html.ts";
import { isBrowserNewEnough, OLDEST_BROWSERS } from "../../../ui/page/old_browser.ts";
import { ROOT } from "../../support/processes.ts";
import { BROWSERS, entryAt, lacking, since } from "./data.ts";
import { featuresUsed } from "./uses.ts";

/** What the page does without, and how. The tests in `old_browser_e2e.ts` take these away. */
const OPTIONAL = [
  /^api\.WebTransport/, // WebSocket takes its place.
  /^api\.CanvasRenderingContext2D\.reset$/, // `clearCanvas` has another way.
  /^css\.properties\.user-select$/, // It is there with a prefix too.
  // The rest only refine the look.
  /^css\.selectors\.has$/,
  /^css\.properties\.(cursor|scrollbar-width|scrollbar-gutter|overflow-anchor|text-indent)\b/,
];

Deno.test("the page and the client use nothing that the oldest browsers lack", () => {
  const used = featuresUsed();
  // One of each kind, or a search that had gone blind would pass.
  const known = ["javascript.builtins.Array.findLast", "api.AbortSignal.timeout_static"];
  known.push("api.Document.adoptedStyleSheets", "api.Navigator.getGamepads", "css.at-rules.layer");
  assertEquals(known.filter((path) => !used.has(path)), []);
  const missing = [...used].filter(([path]) => lacking(path, OLDEST_BROWSERS).length > 0);
  assertEquals(
    missing.filter(([path]) => !OPTIONAL.some((it) => it.test(path)))
      .map(([path, file]) => `${file} uses ${path}: ${lacking(path, OLDEST_BROWSERS).join(", ")}`),
    [],
  );
  assertEquals(OPTIONAL.filter((it) => !missing.some(([path]) => it.test(path))), []);
});

Deno.test("the check for an old browser passes those versions, and none before them", () => {
  const text = `${isBrowserNewEnough}`;
  const paths = Array.from(
    text.matchAll(/"(\w+)" in (\w+)/g),
    ([, member, owner]) =>
      [
        `api.${owner}.${member}`,
        `api.${owner}.${member}_static`,
        `javascript.builtins.${owner}.${member}`,
      ].find(entryAt),
  );
  if (text.includes("1dvh")) paths.push("css.types.length.viewport_percentage_units_dynamic");
  for (const [family, browsers] of Object.entries(BROWSERS)) {
    for (const browser of browsers) {
      const passedFrom = Math.max(...paths.map((path) => since(path, browser)));
      assertEquals(passedFrom, OLDEST_BROWSERS[family], browser);
    }
  }
});

Deno.test("any browser can parse that check", () => {
  const [, script] = /<script>([^]*?)<\/script>/.exec(plainHtml("game"));
  assert(parse(script, { ecmaVersion: 3 }).body.length > 0);
});

Deno.test("the manual names those versions", () => {
  const manual = Deno.readTextFileSync(`${ROOT}docs/browser.md`).replace(/ +/g, " ");
  const { chrome, firefox, safari } = OLDEST_BROWSERS;
  for (const row of [`Edge | ${chrome}`, `Firefox | ${firefox}`, `Safari | ${safari}`]) {
    assertStringIncludes(manual, `${row} |`);
  }
});
