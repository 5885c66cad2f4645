// Who a request is from, behind proxies.
import { assertEquals } from "@std/assert";
import { Caller } from "../../net/lobby/access.ts";
import { grant, host, outcome } from "../host/support.ts";

const PEER = "10.0.0.1";

function seen(rules, headers) {
  return new Caller({ trustProxy: true, isHttps: false, ...rules }, new Headers(headers), PEER);
}

Deno.test("the client is found behind any number of hops, whatever it claims itself", () => {
  const spellings = {
    "192.0.2.7": ["192.0.2.7", "192.0.2.7:50123", "192.0.2.7:_port"],
    "2001:db8::7": ["2001:db8::7", "[2001:db8::7]", "[2001:db8::7]:50123"],
    [PEER]: ["unknown", "_hidden", "<script>"],
  };
  for (const [address, nodes] of Object.entries(spellings)) {
    for (const node of nodes) {
      for (const proxyHops of [1, 2, 3]) {
        for (const claimed of [[], ["198.51.100.1"], ["198.51.100.1", '198.51.100.2;x="']]) {
          const hops = [...claimed, node, ...Array(proxyHops - 1).fill("10.0.0.9")];
          const lists = [
            { "x-forwarded-for": hops.join(", ") },
            hops.map((hop) => ["x-forwarded-for", hop]),
            { forwarded: hops.map((hop) => `proto=https; For="${hop}";by=_b`).join() },
          ];
          for (const headers of lists) {
            assertEquals(seen({ proxyHops }, headers).address, address, JSON.stringify(headers));
            assertEquals(seen({ trustProxy: false }, headers).address, PEER);
          }
        }
      }
    }
  }
});

Deno.test("the host and the scheme are the outermost proxy's", () => {
  const told = [
    { "x-forwarded-host": "play.example", "x-forwarded-proto": "HTTPS" },
    { "x-forwarded-host": "a, play.example:443, inner", "x-forwarded-proto": "wss, http" },
    { forwarded: 'for=192.0.2.7;host="play.example";proto=https, for=10.0.0.9;proto=http' },
  ];
  for (const headers of told) {
    const { host, isHttps } = seen({ proxyHops: 2 }, { host: "inner", ...headers });
    assertEquals([host, isHttps], ["play.example", true]);
  }
});

Deno.test("--proxy-header shuts out the kind that a proxy would only pass on", () => {
  const both = { "x-forwarded-for": "192.0.2.1", forwarded: "for=192.0.2.2;proto=https" };
  const read = (proxyHeader) => seen({ proxyHeader }, both);
  assertEquals([read().address, read("forwarded").address], ["192.0.2.1", "192.0.2.2"]);
  assertEquals(read("x-forwarded-for").isHttps, false);
});

Deno.test("behind a balancer that adds its own address, each player has a limit", async () => {
  await using server = await host({ open: true, proxyHops: 2, maxJoinsPerMinute: 1 });
  const from = (address) => outcome(server, {}, { "x-forwarded-for": `${address}, 10.0.0.9` });
  assertEquals(await from("192.0.2.1"), "granted");
  assertEquals(await from("192.0.2.2"), "granted");
  assertEquals(await from("192.0.2.3, 192.0.2.1:4000"), "rate");
});

Deno.test("a page that came by HTTPS gets wss, though the proxy does not say so", async () => {
  await using server = await host({ open: true, advertiseHttp: "https://play.example" });
  const page = { host: "other.example", origin: "https://other.example" };
  assertEquals((await grant(server, {}, page)).webSocket, "wss://other.example/ws");
  assertEquals((await grant(server, {}, { via: "1.1 p" })).webSocket, "wss://play.example/ws");
  assertEquals((await grant(server)).webSocket, `ws://127.0.0.1:${server.port}/ws`);
});
