// A game with a door and a rematch, in which a test can say exactly what should happen.
import { assert } from "@std/assert";
import { defineGame, field, input, table } from "../../mod.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator } from "../../net/simulator/simulator.ts";

/** Text works its door, or ends it. `order` depends on the order of all typed commands. */
export function eveningGame(changes = {}) {
  return defineGame({
    name: "evening",
    version: 1,
    maxPlayers: 6,
    minPlayers: 2,
    numbers: "plain",
    room: { teams: ["red", "blue"], teamSize: 3, standIn: true },
    rematch: { seconds: 2, hostMaySet: ["laps"] },
    settings: { laps: { min: 1, max: 9, default: 3 }, night: { default: false } },
    input: { move: input.integer(-1, 1), tap: input.button() },
    commands: { mark: { value: field.int } },
    state: {
      rows: table(6, { x: field.int, taps: field.int, marks: field.int }),
      order: field.int,
    },
    events: { tap: {} },
    step(world, frame) {
      const { state, room } = world, { rows } = state;
      for (const { kind, seat } of frame.changes) {
        if (kind === "joined") rows.spawn(seat);
        if (kind === "left") rows.remove(rows.at(seat));
      }
      for (const { seat, text, type, data } of frame.commands) {
        if (type === "mark") {
          rows.at(seat).marks++;
          state.order = Math.imul(state.order, 31) + data.value + seat | 0;
        }
        if (text === "finish") world.finish();
        if (text === "lock") room.lock();
        if (text === "unready") room.unready();
      }
      for (const { seat, input } of world.players) {
        const row = rows.at(seat);
        row.x += input.move;
        for (let i = 0; i < input.tap.presses; i++) world.emit("tap", ++row.taps * 6 + seat);
      }
    },
    result: ({ tick, state }) => ({ tick, order: state.order }),
    bot: ({ setInput }) => () => setInput({ move: 1 }),
    ...changes,
  });
}

export const evening = eveningGame();

/** A room whose clients have joined one after another, as `joins` say, and been live a second. */
export function gather(joins, options = {}, game = evening) {
  const room = new Simulator(game, { players: 0, bots: false, cipher: plainCipher, ...options });
  for (const join of joins) {
    const client = room.join(join);
    wait(room, "a join", () => client.status === "live");
  }
  room.run({ seconds: 1 });
  return room;
}

export function wait(room, what, until, seconds = 20) {
  assert(room.run({ seconds, until }), `No ${what}: ${room.clients.map(({ status }) => status)}.`);
}

/** Every notice of a name from now on. */
export function heard(client, name) {
  const notices = [];
  client.on(name, (notice) => notices.push(notice));
  return notices;
}

export function tap(player) {
  player.setInput({ tap: true });
  player.setInput({ tap: false });
}

export const seatsOf = (client) => client.players.map(({ seat }) => seat);
export const namesOf = (client) => client.presence.people.map(({ name }) => name);
