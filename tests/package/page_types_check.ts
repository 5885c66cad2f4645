// Part of `deno task test:install`, since a type check takes seconds.
import { outputOf } from "../docs/play_tutorial.ts";
import { Process, ROOT } from "../support/processes.ts";

Deno.test("a page's types follow from its game and its entities", async () => {
  await outputOf(new Process(Deno.execPath(), ["check", `${ROOT}tests/package/page_types.ts`]));
});
