import { assertEquals } from "@std/assert";
import { Guide } from "../docs/guide.ts";

/** What each page's examples print. */
const PAGES = {
  "physics.md": ["Hit at 10 m/s", "Back at 5.5 m", "It bears 20 N", "Broken joints: 1"],
  "characters.md": ["Feet at 0.3 m", "Stood up at 3.4 m"],
  "physics-api.md": [
    "On 2 at 0.5 m",
    "On 1 at -2.5 m",
    "On 1 at -2.8 m",
    "Through 3,6,9",
    "6 is 3 m away",
  ],
};

for (const [page, printed] of Object.entries(PAGES)) {
  Deno.test(`the examples of ${page} run as printed`, async () => {
    const lines = [], log = console.log, module = import.meta.resolve("../../mod.ts");
    console.log = (line) => lines.push(line);
    try {
      for (const code of Object.values(new Guide(page).files)) {
        const source = code.replace('"tickwire"', `"${module}"`);
        await import(`data:application/typescript,${encodeURIComponent(source)}`);
      }
    } finally {
      console.log = log;
    }
    assertEquals(lines, printed);
  });
}
