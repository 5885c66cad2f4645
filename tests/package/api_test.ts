import { assert, assertEquals } from "@std/assert";
import { listExports } from "../../tools/api/exports.ts";
import { listApi, LISTING_FILE, missingFrom } from "../../tools/api/listing.ts";

Deno.test("the public API is as docs/api.txt lists it", async () => {
  const listed = await Deno.readTextFile(LISTING_FILE), actual = await listApi();
  const lost = missingFrom(actual, listed), added = missingFrom(listed, actual);
  assert(lost.length === 0, `Users rely on these, which changed or went:\n${lost.join("\n")}`);
  assert(added.length === 0, `If these are for ever, run deno task api:\n${added.join("\n")}`);
});

Deno.test("a parameter may become optional and a union may grow, but not the other way round", () => {
  const narrow = "# mod\nfunction roll(cup: Cup): void;\ntype Toy = Cup | Die;";
  const wide = "# mod\nfunction roll(cup?: Cup): void;\ntype Toy = Cup | Top | Die;";
  assertEquals(missingFrom(wide, narrow), []);
  assertEquals(missingFrom(narrow, wide).length, 2);
});

Deno.test("the listing sees a changed signature, a lost member and a lost export", () => {
  const listing = (declarations: string) => {
    const files = { "mod.d.ts": `export * as kit from "./kit.js";`, "kit.d.ts": declarations };
    const [[, lines]] = listExports(new Map(Object.entries(files)), { mod: "mod.ts" });
    return ["# mod", ...lines].join("\n");
  };
  const before = listing(`
    export declare function roll(sides: number): number;
    export declare const LUCK: number;
    export interface Cup { size: number }
    export declare class Die { size: number;\n/** @ignore */ seed: number }`);
  const after = listing(`
    export declare function roll(sides: string): number;
    export interface Cup { size: number }
    export declare class Die { faces: number }`);
  assertEquals(missingFrom(after, before), [
    "mod, kit.Die: size: number;",
    "mod: const kit.LUCK: number;",
    "mod: function kit.roll(sides: number): number;",
  ]);
});
