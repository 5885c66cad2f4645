// Each numbered folder here holds programs as a release shipped them. Never edit one: add another.
//
//   api.txt        the release's docs/api.txt
//   hosting/       serve.ts from docs/hosting.md, and game.ts from the README
//   other folders  its samples, with their tests and pages, at their paths in that release
//   results*.json  what the release itself printed, in this folder, for
//                  deno run -A --config RELEASE/deno.json ../play.ts GAME...
//   SHA256SUMS     what sha256sum printed for those that were there at first
//
// Release 1 is commit ae50128.
import { ROOT } from "../support/processes.ts";

const HERE = `${ROOT}tests/releases/`;

export const RESTATED_FILE = `${HERE}restated.ts`;

export const RELEASES = Array.from(Deno.readDirSync(HERE))
  .filter(({ isDirectory }) => isDirectory)
  .map(({ name }) => {
    const folder = `${HERE}${name}/`, read = (path: string) => Deno.readTextFileSync(folder + path);
    const lines = read("SHA256SUMS").matchAll(/^(\w{64}) {2}(.+)$/gm);
    return {
      name: `release ${name}`,
      folder,
      read,
      /** Each file's SHA-256, by its path. */
      sums: Object.fromEntries(lines.map(([, sum, path]) => [path, sum])),
      /** What `play` gave, by the path of each game. */
      results: Object.assign(
        {},
        ...Array.from(Deno.readDirSync(folder), (entry) => entry.name)
          .filter((file) => /^results.*\.json$/.test(file)).sort().map((file) =>
            JSON.parse(read(file))
          ),
      ),
    };
  });
