import { assertEquals } from "@std/assert";
import { Guide } from "../docs/guide.ts";

/** What each page's examples print. */
const PAGES = {
  "physics.md": ["Hit at 10 m/s", "Back at 5.5 m", "Feet at 0.3 m"],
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
