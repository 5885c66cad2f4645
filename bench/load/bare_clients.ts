// Load for the bare loop: `bare_clients.ts PORT CLIENTS TICK_RATE SECONDS`. Each client has a
// socket, and sends a datagram of an input's size on each tick. They are spread over the tick.
const [port, clients, tickRate, seconds] = Deno.args.map(Number);
const to: Deno.NetAddr = { transport: "udp", hostname: "127.0.0.1", port };
const buffer = new Uint8Array(1024), input = new Uint8Array(42);

const sockets = Array.from(
  { length: clients },
  () => Deno.listenDatagram({ ...to, transport: "udp", port: 0 }),
);
sockets.forEach(async (socket) => {
  for (;;) await socket.receive(buffer);
});

const startMs = performance.now();
let sent = 0;
setInterval(() => {
  const elapsedSeconds = (performance.now() - startMs) / 1000;
  if (elapsedSeconds > seconds) Deno.exit();
  while (sent < elapsedSeconds * tickRate * clients) sockets[sent++ % clients].send(input, to);
}, 1);
