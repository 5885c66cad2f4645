// `several_addresses.ts asked|gone UDP`, run by udp_e2e.ts in a network namespace of its own. It
// changes the addresses of the interface `one` while a server runs.
import { ENDPOINTS } from "../../net/host/server/sockets/pool.ts";
import type { Path } from "../../net/room/address_check.ts";
import { until } from "../support/processes.ts";
import { grant, host, Rogue } from "./support.ts";

/** The first of each is the client's. Left to itself, the system would answer from that one. */
const IPV4 = ["198.18.0.1", "198.18.0.2", "198.18.0.3"];
const IPV6 = ["2001:db8::1", "2001:db8::2", "2001:db8::3"];
const udp = Deno.args[1] as keyof typeof ENDPOINTS;

async function change(verb: "add" | "del", addresses: string[]): Promise<void> {
  for (const it of addresses) {
    const address = it.includes(":") ? [`${it}/64`, "nodad"] : [`${it}/32`];
    await new Deno.Command("ip", { args: ["address", verb, ...address, "dev", "one"] }).output();
  }
}

/** Which address answered a player's datagram to each. */
async function asked() {
  await using server = await host({ host: "::", open: true, udp });
  const pairs = [];
  for (const [own, ...others] of [IPV4, IPV6]) {
    await change("add", [own, ...others]);
    // The server lists its addresses at most once a second.
    await new Promise((go) => setTimeout(go, 1100));
    for (const hostname of others) {
      // Whoever names no room waits at the door, so that a first datagram has no answer.
      const room = `room-${pairs.length}`;
      const granted = await grant({ url: `http://127.0.0.1:${server.port}` }, { room });
      await using rogue = new Rogue(granted);
      const socket = Deno.listenDatagram({ transport: "udp", hostname: own, port: 0 });
      await socket.send(rogue.encrypt(), { transport: "udp", hostname, port: granted.udp.port });
      pairs.push({ asked: hostname, answered: (await socket.receive())[1].hostname });
      socket.close();
    }
  }
  return pairs;
}

/** What arrives of six datagrams that are sent together, every other one from a lost address. */
async function gone() {
  await change("add", IPV4);
  const paths: Path[] = [], replies = [];
  const endpoint = new ENDPOINTS[udp]("0.0.0.0", 0, ([i], origin) => {
    paths[i] = origin.pathBack(undefined);
  });
  endpoint.setLocalAddresses?.(new Set(IPV4));
  const socket = Deno.listenDatagram({ transport: "udp", hostname: IPV4[0], port: 0 });
  for (const [i, hostname] of IPV4.slice(1).entries()) {
    await socket.send(Uint8Array.of(i), { transport: "udp", hostname, port: endpoint.port });
  }
  await until("both datagrams", () => paths[0] && paths[1]);
  await change("del", [IPV4[1]]);
  for (let i = 0; i < 6; i++) paths[i % 2].send(Uint8Array.of(i));
  while (replies.at(-1) !== 5) replies.push((await socket.receive())[0][0]);
  await until("the errors", () => endpoint.errors >= 3);
  return { replies, errors: endpoint.errors };
}

console.log("result", JSON.stringify(await { asked, gone }[Deno.args[0]]()));
Deno.exit();
