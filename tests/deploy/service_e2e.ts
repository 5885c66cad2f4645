// The guide's service, with the server's own TLS.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { once } from "node:events";
import { connect } from "node:tls";
import { rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import { encodeJoinRequest } from "../../net/protocol/join.ts";
import { live } from "../browser/support.ts";
import { launchChromium } from "../support/chromium.ts";
import { freePort, Process, spawnServer } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { issue, printed, testWithAll, variables } from "./support.ts";

testWith("systemd-analyze", "systemd finds nothing wrong with the unit", async (_, analyze) => {
  using folder = scratchFolder();
  const unit = `${folder.path}/tickwire.service`, bin = `${folder.path}/node_modules/.bin`;
  Deno.mkdirSync(bin, { recursive: true });
  Deno.symlinkSync(Deno.execPath(), `${bin}/tickwire`);
  Deno.writeTextFileSync(unit, printed("tickwire.service", { "/srv/game": folder.path }));
  const verify = new Process(analyze, ["verify", unit]), status = await verify.exited;
  // It also speaks of the machine's own units.
  const ours = verify.stderr.split("\n").filter((line) => line.includes("tickwire"));
  assertEquals([status, ours], [0, []], verify.stderr);
});

testWithAll(
  ["chromium", "openssl"],
  "a certificate is renewed under a match",
  async (t, chromium) => {
    await using stack = new AsyncDisposableStack();
    const folder = stack.use(scratchFolder()).path, port = freePort();
    const [first, second] = [await issue(folder, 1), await issue(folder, 2)];
    first.link();
    const env = variables(["tickwire.env", "tls.env"], folder, port);
    const server = stack.use(await spawnServer(["--port", port], { env }));
    const browser = stack.use(await launchChromium(chromium, [first.trust]));
    const before = "globalThis.Quic = WebTransport; delete globalThis.WebTransport";
    const tab = await browser.open(`https://${server.address}/`, { before });
    await live(tab);

    async function shown() {
      const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
      await once(socket, "secureConnect");
      const { subject } = socket.getPeerCertificate();
      socket.destroy();
      return subject.CN;
    }
    const opensWebTransport = ({ hash }) =>
      tab.evaluate(([url, hash]) => {
        const serverCertificateHashes = [{ algorithm: "sha-256", value: Uint8Array.fromHex(hash) }];
        const session = new Quic(url, { serverCertificateHashes });
        session.closed.catch(() => {});
        return session.ready.then(() => true, () => false);
      }, [`https://127.0.0.1:${port + 8}/`, hash]);

    await t.step("half of a renewal changes nothing", async () => {
      second.link(["fullchain"]);
      assertStringIncludes(
        (await server.logged("certificate-failed")).message,
        "not that certificate's",
      );
      Deno.writeTextFileSync(second.cert, second.pem + first.pem.slice(0, 200));
      second.link(["privkey"]);
      assertStringIncludes((await server.logged("certificate-failed", 2)).message, "cut short");
      Deno.removeSync(second.cert);
      assertStringIncludes((await server.logged("certificate-failed", 3)).message, "no such file");
      assertEquals([await shown(), await opensWebTransport(first)], ["1", true]);
    });

    await t.step("the whole of it reaches HTTPS and WebTransport", async () => {
      Deno.writeTextFileSync(second.cert, `\ufeff${second.pem}\n\n`.replaceAll("\n", "\r\n"));
      await server.logged("certificate-renewed");
      assertEquals(await shown(), "2");
      assertEquals([await opensWebTransport(first), await opensWebTransport(second)], [
        false,
        true,
      ]);
    });

    await t.step("so does a key of another kind", async () => {
      const third = await issue(folder, 3, "rsa:2048");
      third.link();
      await server.logged("certificate-renewed", 2);
      using client = Deno.createHttpClient({ caCerts: [third.pem] });
      const body = encodeJoinRequest({ game: rulesOf(arena).identity, room: "another" });
      const response = await fetch(`https://${server.address}/join`, {
        method: "POST",
        body,
        client,
      });
      assertEquals((await response.json()).webSocket, `wss://${server.address}/ws`);
    });

    // The browser trusts only the first certificate, so this is still its first connection.
    const tick = await tab.evaluate(() => tickwire.connection.confirmed.tick);
    await tab.waitForFunction((tick) => tickwire.connection.confirmed.tick > tick + 10, tick);
  },
);
