// The peer's players, on Colyseus's own SDK: `clients.js PORT TICK_RATE PLAYERS SECONDS BEAT_MS`.
// Each sends an input on every tick, and changes it four times a second, as the arena's bots do. Once
// a second it prints the patches and bytes that they have received.
import process from "node:process";
import { Client } from "@colyseus/sdk";

const [port, tickRate, players, seconds, beatMs] = process.argv.slice(2).map(Number);
const DECISIONS_PER_SECOND = 4;

setTimeout(() => process.exit(), seconds * 1000);
const client = new Client(`http://127.0.0.1:${port}`);
const received = { patches: 0, bytes: 0 }, inputs = [];
for (let i = 0; i < players; i++) {
  const room = await client.joinOrCreate("arena");
  room.onStateChange(() => received.patches++);
  room.connection.transport.ws.addEventListener("message", ({ data }) => {
    received.bytes += data.byteLength;
  });
  inputs.push(room.input());
}
console.log("joined");

function play(input) {
  if (input.data.aim === undefined || Math.random() < DECISIONS_PER_SECOND / tickRate) {
    const turns = Math.random();
    input.data.moveX = Math.round(127 * Math.cos(2 * Math.PI * turns));
    input.data.moveY = Math.round(127 * Math.sin(2 * Math.PI * turns));
    input.data.aim = Math.floor(1024 * turns);
    input.data.fire = Math.random() < 0.5;
  }
  input.send();
}

// The players are spread over the tick, as real ones are.
const startMs = performance.now();
let sent = 0;
setInterval(() => {
  const due = (performance.now() - startMs) / 1000 * tickRate * players;
  while (sent < due) play(inputs[sent++ % players]);
}, beatMs);
setInterval(() => console.log(JSON.stringify({ atMs: performance.now(), ...received })), 1000);
