import { assertEquals } from "@std/assert";
import { Guide } from "../docs/guide.ts";

Deno.test("the guide's examples run as printed", async () => {
  const lines = [], log = console.log, module = import.meta.resolve("../../mod.ts");
  console.log = (line) => lines.push(line);
  try {
    for (const code of Object.values(new Guide("physics.md").files)) {
      const source = code.replace('"tickwire"', `"${module}"`);
      await import(`data:application/typescript,${encodeURIComponent(source)}`);
    }
  } finally {
    console.log = log;
  }
  assertEquals(lines, ["Hit at 10 m/s", "Back at 5.5 m", "Feet at 0.3 m"]);
});
