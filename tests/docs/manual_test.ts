import { assertEquals, assertGreater } from "@std/assert";
import { OfflineMatch } from "../../mod.ts";
import { Guide } from "./guide.ts";

const docs = new URL("../../docs/", import.meta.url);

Deno.test("the README's game is won by the side that pulls", async () => {
  const code = new Guide("../README.md").files["game.ts"]
    .replace('"tickwire"', `"${new URL("../mod.ts", docs)}"`);
  const { default: game } = await import(`data:text/typescript,${encodeURIComponent(code)}`);
  const match = new OfflineMatch(game), player = match.addPlayer();
  for (let pulls = 0; pulls < 60; pulls++) {
    player.setInput({ pull: true });
    player.setInput({ pull: false });
    match.step(2);
  }
  assertEquals([match.world.phase, match.world.state.rope], ["finished", -50]);
});

Deno.test("every link in the manual leads to a file, and to a heading in it", () => {
  const pages = ["../README.md", ...[...Deno.readDirSync(docs)].map(({ name }) => name)]
    .filter((name) => name.endsWith(".md")).map((name) => new URL(name, docs));
  const links = pages.flatMap((page) =>
    [...Deno.readTextFileSync(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
      .map(([, target]) => new URL(target, page))
  );
  const leadsNowhere = (link: URL) => {
    if (link.hash === "") return !Deno.statSync(link);
    const headings = [...Deno.readTextFileSync(link).matchAll(/^#+ (.*)/gm)]
      .map(([, text]) => `#${text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")}`);
    return !headings.includes(link.hash);
  };
  assertGreater(links.length, 0);
  assertEquals(links.filter(leadsNowhere).map(String), []);
});
