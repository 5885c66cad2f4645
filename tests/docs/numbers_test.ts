import { assertEquals, assertGreater } from "@std/assert";
import { format } from "node:util";
import { math, vec2 } from "../../mod.ts";
import { BOUNDS } from "../engine/elementary/sweeps.ts";
import { Guide } from "./guide.ts";

const page = Deno.readTextFileSync(new URL("../../docs/numbers.md", import.meta.url));

for (const [name, code] of Object.entries(new Guide("numbers.md").files)) {
  Deno.test(`${name} of numbers.md prints what its comments say`, async () => {
    const promised = [...code.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => line);
    const source = code.replace('"tickwire"', `"${import.meta.resolve("../../mod.ts")}"`);
    const printed: string[] = [], log = console.log;
    console.log = (...values) => printed.push(format(...values));
    try {
      await import(`data:application/typescript,${encodeURIComponent(source)}`);
    } finally {
      console.log = log;
    }
    assertGreater(promised.length, 0);
    assertEquals(printed, promised);
  });
}

Deno.test("numbers.md names every helper, and states the errors that are tested", () => {
  const names = Object.keys({ ...math, ...vec2 });
  assertEquals(names.filter((name) => !new RegExp(`\\| .*\`${name}[\`(]`).test(page)), []);
  const stated = [...page.matchAll(/^\| `(\w+)[^`]*` +\| ([\d.]+) /gm)];
  assertEquals(Object.fromEntries(stated.map(([, name, ulps]) => [name, Number(ulps)])), BOUNDS);
});
