// The peer: a Colyseus room that moves a tank for each input, with no physics and no encryption.
// `server.js PORT TICK_RATE` prints, once a second, its CPU time and what it has served so far.
// It is JavaScript because it runs on Node, as Colyseus does in production.
import process from "node:process";
import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [port, tickRate] = process.argv.slice(2).map(Number);
const SPEED = 4.5, SIZE = 20;

const Input = schema({ moveX: t.int8(), moveY: t.int8(), aim: t.uint16(), fire: t.boolean() });
const Tank = schema({ x: t.float32(), y: t.float32(), aim: t.uint16(), firing: t.boolean() });
const State = schema({ tanks: t.map(Tank) });

const served = { players: 0, playerTicks: 0, inputs: 0 };
const wrap = (metres) => (metres + SIZE) % SIZE;

class Arena extends Room {
  maxClients = 8;
  state = new State();
  inputs = this.defineInput(Input);

  onCreate() {
    this.setFixedTimestep(({ dt }) => this.step(dt), tickRate);
    // Each step sends its own patch. A second timer would cost more, and drift against the first.
    this.patchRate = null;
  }

  onJoin({ sessionId }) {
    this.state.tanks.set(sessionId, new Tank({ x: SIZE / 2, y: SIZE / 2, aim: 0, firing: false }));
    served.players++;
  }

  onLeave({ sessionId }) {
    this.state.tanks.delete(sessionId);
    served.players--;
  }

  step(dt) {
    for (const [sessionId, tank] of this.state.tanks) {
      served.playerTicks++;
      const input = this.inputs.get(sessionId).next();
      if (!input) continue;
      served.inputs++;
      tank.x = wrap(tank.x + input.moveX / 127 * SPEED * dt);
      tank.y = wrap(tank.y + input.moveY / 127 * SPEED * dt);
      tank.aim = input.aim;
      tank.firing = input.fire;
    }
    this.broadcastPatch();
  }
}

const rooms = { arena: defineRoom(Arena) };
await defineServer({ rooms, transport: new WebSocketTransport(), greet: false })
  .listen(port, "127.0.0.1");
console.log("listening");
setInterval(() => {
  const { user, system } = process.cpuUsage();
  console.log(JSON.stringify({ atMs: performance.now(), cpuMicros: user + system, ...served }));
}, 1000);
