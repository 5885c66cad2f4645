import { assertEquals, assertGreater } from "@std/assert";

const root = new URL("../", import.meta.url);

/** Each source file under `folder`, with its code and no comments. */
function* sources(folder: string): Generator<{ path: string; code: string }> {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(folder, root))) {
    const path = folder + name;
    if (isDirectory) yield* sources(`${path}/`);
    if (!name.endsWith(".ts")) continue;
    const text = Deno.readTextFileSync(new URL(path, root));
    yield { path, code: text.replace(/\/\*[^]*?\*\/|(^|\s)\/\/.*/g, "") };
  }
}

/** The imports of files in `folders` that lead out of what is `allowed`. */
function strayImports(folders: string[], allowed: string[]) {
  return folders.flatMap((folder) => [...sources(folder)]).flatMap(({ path, code }) =>
    [...code.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, target]) => new URL(target, new URL(path, root)).href.slice(root.href.length))
      .filter((target) => !allowed.some((prefix) => target.startsWith(prefix)))
      .map((target) => `${path} → ${target}`)
  );
}

const CORES = [
  "engine/",
  ...["protocol", "room", "lobby", "client", "record", "simulator"].map((name) => `net/${name}/`),
];

Deno.test("the cores do no I/O, read no clock and start no timer", () => {
  const files = CORES.flatMap((folder) => [...sources(folder)]);
  const outside = /\b(Deno\.|Date\.now|performance\.|setTimeout|setInterval|Math\.random|fetch\()/;
  assertGreater(files.length, 0);
  assertEquals(files.filter(({ code }) => outside.test(code)).map(({ path }) => path), []);
});

Deno.test("imports point one way", () => {
  assertEquals(strayImports(["engine/"], ["engine/"]), []);
  assertEquals(strayImports(CORES, [...CORES, "deps.ts"]), []);
  assertEquals(strayImports(["net/connect/"], [...CORES, "deps.ts", "net/connect/"]), []);
});

Deno.test("the sample games use the public API alone", () => {
  assertEquals(strayImports(["games/"], ["games/", "mod.ts", "browser.ts"]), []);
});
