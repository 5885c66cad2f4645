// The arena's page in real Firefox, against a real server.
import { assert, assertEquals } from "@std/assert";
import { launchFirefox } from "../support/firefox.ts";
import { until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { openWay, sendTarget, serve } from "./support.ts";

/** Makes each write of a datagram take as long as it does in a Firefox that is short of time. */
function writeSlowly() {
  const { write } = WritableStreamDefaultWriter.prototype;
  let last = Promise.resolve();
  WritableStreamDefaultWriter.prototype.write = function (datagram) {
    const pause = () => new Promise((go) => setTimeout(go, globalThis.writeMs));
    return last = last.then(() => globalThis.writeMs && pause()).then(() =>
      write.call(this, datagram)
    );
  };
}

testWith("firefox-esr", "the arena in Firefox", async (t, path) => {
  await using server = await serve([]);
  await using browser = await launchFirefox(path);

  for (const name of ["WebSocket", "WebTransport"]) {
    const room = name.toLowerCase();
    const tab = await browser.open(`${server.url}/?transport=${room}&room=${room}`, {
      before: writeSlowly,
    });
    const holds = (what, probe, ...args) => until(what, () => tab.evaluate(probe, ...args));
    const place = () => {
      const { confirmed, seat, status } = tickwire.connection;
      return status === "live" && JSON.stringify(confirmed.state.tanks.at(seat).position);
    };

    await t.step(`over ${name}, it drives and fires, and has the server's hashes`, async () => {
      using _other = sendTarget(server, room);
      const start = await holds("a tank", place), key = await openWay(tab);
      await tab.keyboard.down(key);
      await until("it to move", async () => ![start, false].includes(await tab.evaluate(place)));
      await tab.keyboard.up(key);
      await tab.keyboard.down("Space");
      await holds("a shot", () => {
        const { confirmed, seat } = tickwire.connection;
        return [...confirmed.state.bullets].some((it) => it.seat === seat);
      });
      await holds("hashes", () => tickwire.connection.totals.hashChecks > 100);
      await tab.keyboard.up("Space");
      const seen = await tab.evaluate(() => {
        const { transport, totals, confirmed } = tickwire.connection;
        const { context, canvas: { width, height } } = tickwire.scene.stage;
        const colors = new Set(
          new Uint32Array(context.getImageData(0, 0, width, height).data.buffer),
        );
        return [transport, totals.desyncs, confirmed.players.size, colors.size > 5];
      });
      assertEquals(seen, [name, 0, 2, true]);
    });

    await t.step(`over ${name}, a reload returns to the seat`, async () => {
      const who = () => {
        const { confirmed, seat, status } = tickwire.connection;
        return status === "live" && confirmed.players.at(seat).id;
      };
      const before = await holds("a seat", who);
      await tab.reload();
      assertEquals(await holds("the seat", who), before);
    });

    if (name === "WebTransport") {
      await t.step("slow writes lose datagrams, and do not hold the later ones up", async () => {
        await tab.evaluate(() => globalThis.writeMs = 60);
        await holds("the loss", () => tickwire.connection.network.lossUp > 0.3);
        // Behind a queue of 32 it would be 2 s for as long as the writes were slow.
        await holds("a short round trip", () => tickwire.connection.network.roundTripMs < 600);
      });
    }
    assert(tab.problems.length === 0, tab.problems.join("\n"));
    await tab.close();
  }
});
