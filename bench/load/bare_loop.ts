// The least that a Deno server can do: it answers each datagram with one of its own.
// It prints its port, and then once a second its CPU time and its datagrams in both directions.
import { cpuUsage } from "node:process";

const socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
const buffer = new Uint8Array(1024), answer = new Uint8Array(48);
let datagrams = 0;

console.log(`port ${(socket.addr as Deno.NetAddr).port}`);
setInterval(() => {
  const { user, system } = cpuUsage();
  console.log(JSON.stringify({ cpuMicros: user + system, datagrams }));
}, 1000);

for (;;) {
  const received = await socket.receive(buffer);
  socket.send(answer, received[1]);
  datagrams += 2;
}
