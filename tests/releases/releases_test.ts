// Programs of earlier releases, unchanged, on today's library. Their own tests are found and run
// where they lie. Types and pages take longer, and are in releases_check.ts.
import { assert, assertEquals, assertGreater } from "@std/assert";
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { openUdp, signAdmission } from "../../host.ts";
import { connect } from "../../mod.ts";
import { LISTING_FILE, missingFrom } from "../../tools/api/listing.ts";
import { freePort, Process, ROOT, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { play } from "./play.ts";
import { RELEASES, RESTATED_FILE } from "./releases.ts";

const SECRET = "a secret that only this test knows";
const load = async (path: string) => (await import(pathToFileURL(path).href)).default;
const RESTATED = Deno.readTextFileSync(RESTATED_FILE).match(/(?<=^ *\/\/ )tickwire.*$/gm);

for (const { name, folder, read, sums, results } of RELEASES) {
  Deno.test(`${name}'s files are as it shipped them`, () => {
    assertGreater(Object.keys(sums).length, 0);
    for (const [path, sum] of Object.entries(sums)) {
      const actual = createHash("sha256").update(Deno.readFileSync(folder + path)).digest("hex");
      assertEquals(actual, sum, `${path} was edited. Restore it, and mend the library instead.`);
    }
  });

  // Another test holds today's listing to the code. This one keeps a new listing from hiding a loss.
  Deno.test(`all that ${name} exported is still listed`, () => {
    const lost = missingFrom(Deno.readTextFileSync(LISTING_FILE), read("api.txt"))
      .filter((fact) => !RESTATED.some((start) => fact.startsWith(start)));
    assert(lost.length === 0, `Users rely on these, which changed or went:\n${lost.join("\n")}`);
  });

  for (const [path, expected] of Object.entries(results)) {
    Deno.test(`${name}'s ${path} plays to the same hashes, unless it says that its physics is newer`, async () => {
      const game = await load(folder + path), played = play(game);
      const { name, version, simulation } = played.identity;
      if (!game.schema.physics || simulation === expected.identity.simulation) {
        return assertEquals(played, expected);
      }
      assertGreater(simulation, expected.identity.simulation);
      assertEquals([name, version, played.desyncs], [
        expected.identity.name,
        expected.identity.version,
        0,
      ]);
      // Its world still changes from one look to the next.
      assertEquals(new Set(played.offlineHashes).size, expected.offlineHashes.length);
    });
  }

  Deno.test(`${name}'s hosting program serves a match and delivers its result`, async () => {
    using scratch = scratchFolder();
    const delivered = [], at = { hostname: "127.0.0.1", port: 0, onListen() {} };
    await using backend = Deno.serve(at, async (request) => {
      delivered.push([request.method, new URL(request.url).pathname, await request.json()]);
      return new Response(null, { status: 204 });
    });
    const port = freePort(), BACKEND = `http://127.0.0.1:${backend.addr.port}`;
    await using server = new Process(Deno.execPath(), [
      ...["run", "--config", `${ROOT}deno.json`, "--unstable-net"],
      ...["--allow-net", "--allow-read", "--allow-write", "--allow-env"],
      `${folder}hosting/serve.ts`,
    ], { cwd: scratch.path, env: { PORT: `${port}`, BACKEND, TICKWIRE_SECRET: SECRET } });
    await server.printed(/Serving tug/);

    const ann = connect(await load(`${folder}hosting/game.ts`), {
      server: `http://127.0.0.1:${port}`,
      transport: openUdp,
      admission: signAdmission(SECRET, { player: "ann", expiresAtMs: Date.now() + 600_000 }),
    });
    using _leaving = { [Symbol.dispose]: () => ann.disconnect() };
    await ann.live();
    let pull = false;
    const [method, path, result] = await until("fifty pulls to win", () => {
      ann.setInput({ pull: pull = !pull });
      return delivered[0];
    });
    assertEquals([method, path], ["PUT", `/results/${result.match}`]);
    assertEquals(result.players.map(({ seat, id }) => [seat, id]), [[0, "ann"]]);
    assertGreater(ann.totals.hashChecks, 0);
    assertEquals(ann.totals.desyncs, 0);
    assertEquals(await server.stop(), 0, server.stdout + server.stderr);
  });
}
