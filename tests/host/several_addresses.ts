// Run by udp_e2e.ts, in a network namespace of its own that has an interface called `one`. It gives
// that addresses while a server runs, and prints which one answered a datagram to each.
import { grant, host, Rogue } from "./support.ts";

/** The first of each is the client's. Left to itself, the system would answer from that one. */
const FAMILIES = [
  { prefix: 24, flags: [], addresses: ["198.18.0.1", "198.18.0.2", "198.18.0.3"] },
  { prefix: 64, flags: ["nodad"], addresses: ["2001:db8::1", "2001:db8::2", "2001:db8::3"] },
];

await using server = await host({
  host: "::",
  open: true,
  udp: Deno.args[0] as "standard" | "batch",
});
const pairs = [];
for (const { prefix, flags, addresses } of FAMILIES) {
  for (const address of addresses) {
    const args = ["address", "add", `${address}/${prefix}`, "dev", "one", ...flags];
    await new Deno.Command("ip", { args }).spawn().status;
  }
  // The server lists its addresses at most once a second.
  await new Promise((go) => setTimeout(go, 1100));
  for (const asked of addresses.slice(1)) {
    const granted = await grant({ url: `http://127.0.0.1:${server.port}` });
    await using rogue = new Rogue(granted);
    const socket = Deno.listenDatagram({ transport: "udp", hostname: addresses[0], port: 0 });
    await socket.send(rogue.encrypt(), {
      transport: "udp",
      hostname: asked,
      port: granted.udp.port,
    });
    pairs.push({ asked, answered: ((await socket.receive())[1] as Deno.NetAddr).hostname });
    socket.close();
  }
}
console.log(JSON.stringify(pairs));
