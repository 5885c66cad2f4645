// Part of `deno task test:install`, since a type check takes seconds.
import { outputOf } from "../docs/play_tutorial.ts";
import { Process, ROOT } from "../support/processes.ts";

const check = (path: string) => outputOf(new Process(Deno.execPath(), ["check", ROOT + path]));

Deno.test("a page's types follow from its game and its entities", async () => {
  await check("tests/package/page_types.ts");
});

Deno.test("a room's types follow from its game", async () => {
  await check("tests/engine/room_types.ts");
});
