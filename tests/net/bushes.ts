// A game with something of each kind to hide, small enough that a test can say who should see what.
import { type BodyId, defineGame, field, input, table } from "../../mod.ts";

/** A hero from here on is in the bushes, where the other side cannot see it. */
export const BUSH = 50;
/** The mines of side 1, which side 0 sees only by the light of a flare. */
export const MINES = 200;
const SEATS = 6;

export interface Showing {
  readonly spectators?: { readonly audience: number } | { readonly delaySeconds: number };
  readonly revealAtEnd?: boolean;
  readonly rematch?: boolean;
  /** Whether each hero has a crate, which it shoves among its own side's on the one floor. */
  readonly hasBodies?: boolean;
  /** A slip of the author's, for a test to catch. */
  readonly showsGold?: boolean;
}

/** Even seats start on side 0 in the open, and odd ones on side 1 in the bushes. */
export function bushes(
  { rematch = false, hasBodies = false, showsGold = false, ...showing }: Showing = {},
) {
  return defineGame({
    name: "bushes",
    version: 1,
    numbers: "plain",
    tickRate: 20,
    maxPlayers: SEATS,
    room: { standIn: true },
    rematch,
    chat: true,
    settings: {},
    input: { dig: input.button(), move: input.integer(-1, 1) },
    state: {
      heroes: table(SEATS, {
        side: field.int,
        x: field.int,
        spotted: field.int,
        body: field.handle<BodyId>(),
      }),
      purses: table(SEATS, { gold: field.int }),
      mines: table(MINES, { at: field.vector, charge: field.int, fuse: field.int }),
      isLit: field.bool,
      prize: field.int,
    },
    events: { dug: {}, defected: {}, ended: {} },

    physics: hasBodies ? { bodies: 2 * SEATS } : undefined,

    setup(world) {
      const { state, secret } = world, floor = { type: "box", width: 400, height: 1 } as const;
      if (hasBodies) world.physics.bodies.create({ type: "static", shapes: [floor] });
      state.prize = secret.int(1, 1e9);
      for (let i = 0; i < MINES; i++) {
        const at = { x: secret.between(0, 100), y: secret.between(0, 100) };
        Object.assign(state.mines.spawn()!, { at, charge: secret.int(1, 1e9), fuse: i });
      }
    },

    step(world, { changes, commands }) {
      const { state, players } = world, { heroes, purses } = state;
      for (const change of changes) {
        const { seat } = change, side = seat % 2;
        if (change.kind === "joined") {
          Object.assign(heroes.spawn(seat)!, { side, x: side * 2 * BUSH });
          purses.spawn(seat)!.gold = change.data.length;
          if (!hasBodies) continue;
          const position = { x: side * 2 * BUSH + seat * 0.6, y: 1 };
          const shapes = [{ type: "box", width: 1, height: 1 }] as const;
          heroes.at(seat)!.body = world.physics.bodies.create({ position, shapes });
        } else if (change.kind === "left") {
          heroes.remove(heroes.at(seat)!);
          purses.remove(purses.at(seat)!);
        }
      }
      for (const { seat, text } of commands) {
        const hero = heroes.at(seat)!;
        if (text === "flare") state.isLit = !state.isLit;
        else if (text === "cross") hero.x = hero.x < BUSH ? 2 * BUSH : 0;
        else if (text.startsWith("spot ")) hero.spotted = Number(text.slice(5));
        else if (text === "defect") {
          hero.side = 1 - hero.side;
          world.emit("defected", 2 * seat + hero.side);
        } else if (text === "finish") {
          world.emit("ended", 0);
          world.finish();
        } else purses.at(seat)!.gold += text.length;
      }
      for (const { seat, input } of players) {
        const hero = heroes.at(seat);
        if (!hero) continue;
        // Only a command takes a hero into the bushes, or out of them.
        if (hero.x + input.move < BUSH === hero.x < BUSH) hero.x += input.move;
        if (hasBodies && input.move) {
          world.physics.bodies.setVelocity(hero.body, { x: 2 * input.move, y: input.dig.presses });
        }
        if (input.dig.presses === 0) continue;
        purses.at(seat)!.gold += world.secret.int(1, 1000);
        world.emit("dug", seat);
      }
      if (hasBodies) world.physics.step();
    },

    result: ({ state }) => state.prize,

    // It tells how many heroes it sees.
    bot: ({ seat, sendCommand }) => ({ state: { heroes }, tick }) => {
      if (tick % 10 === 0 && heroes.at(seat)?.spotted !== heroes.size) {
        sendCommand(`spot ${heroes.size}`);
      }
    },

    views: {
      ...showing,
      serverOnly: ["prize"],
      audience: ({ seat }, { state }) => state.heroes.at(seat)!.side,
      hide({ state }, side, hide) {
        for (const hero of state.heroes) {
          if (hero.side === side) continue;
          if (hero.x >= BUSH) hide(hero);
          if (!showsGold) hide(state.purses.at(hero.index)!, "gold");
        }
        if (side !== 1 && !state.isLit) { for (const mine of state.mines) hide(mine); }
      },
      hideEvent: ({ type, key }, side, { state }) =>
        type === "dug" && state.heroes.at(key)?.side !== side,
    },
  });
}

export type Bushes = ReturnType<typeof bushes>["schema"];
