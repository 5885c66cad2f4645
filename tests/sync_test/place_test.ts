import { assertEquals } from "@std/assert";
import { formatPlace, placeOf } from "../../cli/sync_test/place.ts";

Deno.test("a place is the same whether or not a stack trace escapes its path", () => {
  const engine = new URL("../../engine/math/fixed.ts", import.meta.url).href;
  for (const path of ["/a b/game.ts", "/é (1)/game.ts", "/100%/c#/game.ts"]) {
    const [escaped, plain] = [path.split("/").map(encodeURIComponent).join("/"), path].map((it) => {
      const stack = `Error\n    at mul (${engine}:1:2)\n    at step (file://${it}:3:4)`;
      return placeOf(Object.assign(new Error(), { stack }));
    });
    assertEquals(escaped, plain);
    assertEquals(formatPlace(plain), `${path}:3:4`);
  }
});
