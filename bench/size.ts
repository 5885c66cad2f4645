// `deno task bench:size`: what a browser downloads, by what the page uses.
import { gzipSync } from "node:zlib";
import { runCommand } from "../cli/command/mod.ts";
import { Bundler } from "../ui/host/bundle.ts";
import { printTable } from "./network/table.ts";
import { bundleExports, CLIENT, PARTS, scriptOf } from "./support/bundles.ts";

const PAGES = {
  "The tutorial's page": "../games/tutorial/page.ts",
  "Football's page": "../games/football/page/main.ts",
  "The arena's page": "../games/arena/page/main.ts",
  "The page of lanes": "../games/lanes/page/main.ts",
};

const SPEC = {
  name: "deno task bench:size",
  summary: "Measures the bundles of the client, of each optional part, and of the samples' pages.",
  flags: {},
};

await runCommand(SPEC, async () => {
  using bundler = new Bundler();
  const sizeWith = async (names: readonly string[]): Promise<Size> =>
    sizeOf(await bundleExports(bundler, names));

  const client = await sizeWith(CLIENT);
  const wholes = [
    row("The client, with its physics", client),
    row("The client and openPage", await sizeWith([...CLIENT, "openPage"])),
    row("Every export", await sizeWith([...CLIENT, ...PARTS])),
    row("createPhysics alone", await sizeWith(["createPhysics"])),
  ];
  for (const [name, path] of Object.entries(PAGES)) {
    const source = `import ${JSON.stringify(import.meta.resolve(path))};`;
    wholes.push(row(name, sizeOf(await scriptOf(bundler.bundle(source)))));
  }
  printTable("Bytes in a bundle", [["Bundle", "Minified", "Gzipped"], ...wholes]);

  const extras = [];
  for (const part of PARTS) {
    const { minified, gzipped } = await sizeWith([...CLIENT, part]);
    const extra = { minified: minified - client.minified, gzipped: gzipped - client.gzipped };
    extras.push(row(part, extra));
  }
  printTable("Bytes that a part adds to the client", [["Part", "Minified", "Gzipped"], ...extras]);
});

interface Size {
  readonly minified: number;
  readonly gzipped: number;
}

function sizeOf(script: string): Size {
  const bytes = new TextEncoder().encode(script);
  return { minified: bytes.length, gzipped: gzipSync(bytes, { level: 9 }).length };
}

function row(name: string, { minified, gzipped }: Size): string[] {
  return [name, minified.toLocaleString("en"), gzipped.toLocaleString("en")];
}
