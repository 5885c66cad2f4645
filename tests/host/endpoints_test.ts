// The two kinds of UDP port, held to the same behaviour on real sockets.
import { assert, assertEquals, assertLess, assertMatch, assertThrows } from "@std/assert";
import { RunError } from "../../net/host/errors.ts";
import { Libc } from "../../net/host/server/sockets/libc.ts";
import { LocalAddresses } from "../../net/host/server/sockets/local_addresses.ts";
import { ENDPOINTS } from "../../net/host/server/sockets/pool.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { Path } from "../../net/room/address_check.ts";
import { until } from "../support/processes.ts";

const isLinux = Deno.build.os === "linux";
const hasIpv6 = Deno.networkInterfaces().some(({ address }) => address === "::1");

/** A port that sends every datagram back. One that starts with 255 makes its handler throw. */
function echo(udp: keyof typeof ENDPOINTS, hostname: string, port = 0) {
  const heard: { bytes: Uint8Array; path: Path; arrivedMs: number }[] = [];
  const endpoint = new ENDPOINTS[udp](hostname, port, (datagram, origin, arrivedMs) => {
    if (datagram[0] === 255) throw new Error("A handler's bug.");
    const path = origin.pathBack(heard.at(-1)?.path), bytes = datagram.slice();
    heard.push({ bytes, path, arrivedMs });
    if (bytes.length <= MAX_DATAGRAM_BYTES) path.send(bytes);
  });
  return Object.assign(endpoint, { heard, [Symbol.dispose]: () => endpoint.close() });
}

function client(hostname: string) {
  const socket = Deno.listenDatagram({ transport: "udp", hostname, port: 0 });
  const replies: { bytes: Uint8Array; from: string }[] = [];
  (async () => {
    for await (const [bytes, from] of socket) {
      replies.push({ bytes, from: (from as Deno.NetAddr).hostname });
    }
  })();
  return {
    replies,
    send: (bytes: ArrayLike<number>, port: number, to = hostname) =>
      socket.send(Uint8Array.from(bytes), { transport: "udp", hostname: to, port }),
    gets: (count: number) => until(`${count} replies`, () => replies.length >= count, 20_000),
    [Symbol.dispose]: () => socket.close(),
  };
}

for (const udp of ["standard", "batch"] as const) {
  const test = (name: string, fn: () => unknown, canRun = true) =>
    Deno.test({
      name: `${udp}: ${name}`,
      ignore: !canRun || (udp === "batch" && !isLinux),
      fn: async () => void await fn(),
    });

  for (const [bound, to] of [["127.0.0.1"], ["::1"], ["::", "::1"], ["::", "127.0.0.1"]]) {
    test(
      `on ${bound}, every legal size from ${to ?? bound} comes back whole, in order`,
      async () => {
        using server = echo(udp, bound);
        using ann = client(to ?? bound);
        const sent = Array.from(
          { length: MAX_DATAGRAM_BYTES + 1 },
          (_, length) => Uint8Array.from({ length }, (_, i) => (length + i) % 251),
        );
        // In bursts of more than one system call's worth, and less than a socket's buffer.
        for (let first = 0; first < sent.length; first += 70) {
          await Promise.all(sent.slice(first, first + 70).map((it) => ann.send(it, server.port)));
          await ann.gets(Math.min(first + 70, sent.length));
        }
        assertEquals(ann.replies.map((it) => it.bytes), server.heard.map((it) => it.bytes));
        assertEquals(ann.replies.map((it) => it.bytes).sort((a, b) => a.length - b.length), sent);
        assertEquals(new Set(server.heard.map((it) => it.path)).size, 1);
        assertEquals(server.errors, 0);
      },
      hasIpv6 || !bound.includes(":"),
    );
  }

  test(
    "an oversized datagram is seen to be so, and a handler's error costs only its own",
    async () => {
      using server = echo(udp, "127.0.0.1");
      using ann = client("127.0.0.1");
      for (const bytes of [new Uint8Array(9000), [255], [7]]) await ann.send(bytes, server.port);
      await ann.gets(1);
      assertEquals(server.heard.map((it) => it.bytes.length), [MAX_DATAGRAM_BYTES + 1, 1]);
      assertEquals(server.errors, 1);
    },
    Deno.build.os !== "windows",
  );

  test("two paths have one address exactly when both of their ends are the same", async () => {
    using server = echo(udp, "0.0.0.0");
    using ann = client("127.0.0.1");
    using bob = client("127.0.0.1");
    server.setLocalAddresses?.(new Set(["127.0.0.1", "127.0.0.2"]));
    const sends = [[ann, "127.0.0.1"], [bob, "127.0.0.1"], [ann, "127.0.0.2"], [ann, "127.0.0.1"]];
    for (const [i, [sender, to]] of sends.entries()) {
      await sender.send([1], server.port, to);
      await until("it to arrive", () => server.heard.length > i);
    }
    const addresses = server.heard.map((it) => it.path.address);
    assertEquals(addresses.map((it) => addresses.indexOf(it)), [0, 1, 2, 0]);
  }, isLinux);

  for (const wildcard of ["0.0.0.0", "::"]) {
    test(`on ${wildcard}, a reply comes from the address that was asked`, async () => {
      using server = echo(udp, wildcard);
      using ann = client("127.0.0.1");
      // The machine's addresses change, and one that it does not have is no obstacle.
      for (const asked of [["127.0.0.2", "127.0.0.1", "127.9.8.7"], ["127.0.0.3", "127.0.0.2"]]) {
        server.setLocalAddresses?.(new Set(["198.51.100.1", "::1", ...asked]));
        for (const to of asked) {
          const count = ann.replies.length + 1;
          await ann.send([1], server.port, to);
          await ann.gets(count);
          assertEquals(ann.replies.at(-1)!.from, to);
        }
      }
    }, isLinux && (hasIpv6 || wildcard !== "::"));
  }

  test("a port is refused while either kind has it, and is free once closed", async () => {
    for (const hostname of ["127.0.0.1", "0.0.0.0"]) {
      const first = echo(udp, hostname), { port } = first;
      first.setLocalAddresses?.(new Set(["127.0.0.1"]));
      for (const other of isLinux ? ["standard", "batch"] : [udp]) {
        assertMatch(assertThrows(() => echo(other, hostname, port)).name, /AddrInUse|EADDRINUSE/);
      }
      first.close();
      (await until("the port", () => echo(udp, hostname, port))).close();
    }
  });

  test("what is sent before and after a flush goes out once, in order", async () => {
    using server = echo(udp, "127.0.0.1");
    using ann = client("127.0.0.1");
    await ann.send([1], server.port);
    await ann.gets(1);
    const { path } = server.heard[0];
    for (let i = 2; i < 150; i++) path.send(Uint8Array.of(i));
    server.flush();
    path.send(Uint8Array.of(150));
    await ann.gets(150);
    assertEquals(
      ann.replies.map((it) => it.bytes[0]),
      Array.from({ length: 150 }, (_, i) => i + 1),
    );
  });

  test("closing sends what waits, and a later send goes nowhere", async () => {
    const server = echo(udp, "127.0.0.1");
    using ann = client("127.0.0.1");
    await ann.send([1], server.port);
    await ann.gets(1);
    server.heard[0].path.send(Uint8Array.of(2));
    server.close();
    using next = echo(udp, "127.0.0.1");
    server.heard[0].path.send(Uint8Array.of(3));
    await ann.send([4], next.port);
    await ann.gets(3);
    assertEquals(ann.replies.map((it) => it.bytes[0]), [1, 2, 4]);
  });
}

Deno.test({
  name: "batch: a datagram keeps the time at which it came, however late it is polled",
  ignore: !isLinux,
  async fn() {
    using server = echo("batch", "127.0.0.1");
    using ann = client("127.0.0.1");
    // The kernel starts to stamp datagrams a moment after the first socket asks it to.
    await until("a datagram that is older than its poll", async () => {
      const beforeMs = performance.now();
      await ann.send([1], server.port);
      const sentMs = performance.now();
      while (performance.now() < sentMs + 10);
      server.poll();
      const { arrivedMs } = server.heard.at(-1)!;
      assertLess(beforeMs - 1, arrivedMs);
      return arrivedMs < sentMs + 1;
    }, 20_000);
  },
});

Deno.test("batch: where it cannot work, one line says why", () => {
  const here = { os: "linux", arch: "x86_64", library: "libc.so.6" };
  const cases = [
    [{ os: "darwin" }, /needs Linux.*darwin/],
    [{ arch: "riscv64" }, /needs Linux.*riscv64/],
    [{ library: "libnone.so.6" }, /libnone\.so\.6 did not load/],
  ] as const;
  for (const [change, cause] of cases) {
    const { message } = assertThrows(() => new Libc({ ...here, ...change }), RunError);
    assertMatch(message, /^Cannot use --udp batch: .*$/);
    assertMatch(message, cause);
  }
});

Deno.test("the machine's addresses are its interfaces' and the last that were reached, bounded", () => {
  const addresses = new LocalAddresses();
  for (let i = 0; i < 1000; i++) addresses.add(`::ffff:127.1.${i >> 8}.${i & 255}`);
  const all = addresses.all(0);
  assert(all.has("127.0.0.1") && all.has("127.1.3.231") && !all.has("127.1.0.0"));
  assertLess(all.size, 129);
});
