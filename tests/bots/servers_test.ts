// Which server a client asks next. `fetch` is replaced, so nothing is sent anywhere.
import { assertEquals } from "@std/assert";
import { Servers } from "../../net/connect/servers.ts";
import { encodeJoinReply } from "../../net/protocol/join.ts";
import { runners } from "../support/runners.ts";

const key = new Uint8Array(32);
const ticket = {
  ...{ match: "m", epoch: 0, holdTicks: 6, redundancy: "auto", session: 1 },
  ...{ config: { seed: 0, tickRate: 60, settings: {} }, clientKey: key, serverKey: key },
};
const grant = { ticket, room: "r", resume: "t", udp: { host: "a", port: 1 }, webSocket: "ws://a" };

/** The hosts asked in `tries` failing tries, after `first` has granted a join and named `fleet`. */
async function turns(first, fleet, tries, hung?) {
  const servers = new Servers(new URL(first)), asked = [], real = fetch;
  let attempt;
  globalThis.fetch = ({ hostname }) => {
    if (!attempt) return Promise.resolve(new Response(encodeJoinReply({ ...grant, fleet })));
    asked.push(hostname[0]);
    if (hostname[0] === hung) attempt.abort();
    return Promise.reject(new TypeError("fetch failed"));
  };
  try {
    await servers.ask({ game: runners.identity }, new AbortController().signal);
    while (asked.length < tries) {
      await servers.ask({ game: runners.identity }, (attempt = new AbortController()).signal);
    }
    return asked.join("");
  } finally {
    globalThis.fetch = real;
  }
}

Deno.test("a fleet's servers are asked in turn, and one that hangs sits out", async () => {
  const fleet = ["http://b.invalid", "http://c.invalid", "http://[broken"];
  assertEquals(await turns("http://a.invalid", fleet, 6), "abcabc");
  assertEquals(await turns("http://a.invalid", fleet, 6, "b"), "abcaca");
});

Deno.test("a token that came over HTTPS is never sent over HTTP", async () => {
  const fleet = ["http://b.invalid", "https://c.invalid"];
  assertEquals(await turns("https://a.invalid", fleet, 4), "acac");
});
