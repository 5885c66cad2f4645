// A strategy game's middle: 300 units that roam, fight and are ordered about, in fog or without.
import { defineGame, field, input, table } from "../../mod.ts";

export const PLAYERS = 10, UNITS = 300;
/** The map is this many cells wide and high. A unit strikes within its own cell. */
const CELLS = 64, CELL_METRES = 2, SIZE = CELLS * CELL_METRES;
const SPEED = 3, HERO_SPEED = 5, FULL_HP = 100, BLOW = 10, RELOAD_TICKS = 20;
/** The units that belong to no player. The first of the others are the heroes. */
const WILD = 100, NOBODY = -1;
/** An order sends this many of a player's units. */
const SQUAD = 6;

/** How many cells a unit sees each way, for about half of all units to be in an audience's sight. */
const SIGHT_CELLS: Readonly<Record<number, number>> = { 2: 1, 8: 4 };

const cellOf = ({ x, y }: { x: number; y: number }): number =>
  Math.floor(y / CELL_METRES) * CELLS + Math.floor(x / CELL_METRES);
const within = (metres: number): number => Math.min(Math.max(metres, 0), SIZE - 0.01);

// Scratch, filled anew by each call that reads it.
const occupants = new Int16Array(CELLS * CELLS), lit = new Uint8Array(CELLS * CELLS);

/** The game for so many sides. With `hasFog` each side is an audience, and sees near its own units. */
export function skirmish(sides: number, hasFog: boolean) {
  const sideOf = (owner: number): number => owner === NOBODY ? NOBODY : owner % sides;
  return defineGame({
    name: "skirmish",
    version: 1,
    numbers: "plain",
    tickRate: 20,
    maxPlayers: PLAYERS,
    input: { moveX: input.axis(), moveY: input.axis() },
    commands: { order: { first: field.range(0, UNITS), x: field.number, y: field.number } },
    state: {
      units: table(UNITS, {
        owner: field.int,
        at: field.vector,
        goal: field.vector,
        hp: field.int,
        readyTick: field.int,
      }),
    },

    setup({ state, random }) {
      const somewhere = () => ({ x: random.between(0, SIZE), y: random.between(0, SIZE) });
      for (let i = 0; i < UNITS; i++) {
        const owner = i < UNITS - WILD ? i % PLAYERS : NOBODY;
        Object.assign(state.units.spawn()!, {
          owner,
          at: somewhere(),
          goal: somewhere(),
          hp: FULL_HP,
        });
      }
    },

    step({ state: { units }, players, random, dt, tick }, { commands }) {
      for (const { seat, type, data } of commands) {
        for (let i = 0; type === "order" && i < SQUAD; i++) {
          const unit = units.at((data.first + i) * PLAYERS % (UNITS - WILD) + seat);
          if (unit) unit.goal = { x: within(data.x + 2 * i), y: within(data.y) };
        }
      }
      occupants.fill(NOBODY);
      for (const unit of units) {
        const { at, goal } = unit, stick = players.at(unit.index)?.input;
        const dx = goal.x - at.x, dy = goal.y - at.y, metres = Math.sqrt(dx * dx + dy * dy);
        if (stick) {
          at.x = within(at.x + stick.moveX * HERO_SPEED * dt);
          at.y = within(at.y + stick.moveY * HERO_SPEED * dt);
        } else if (metres < 0.5) {
          goal.x = within(at.x + random.between(-40, 40));
          goal.y = within(at.y + random.between(-40, 40));
        } else {
          at.x += dx / metres * SPEED * dt;
          at.y += dy / metres * SPEED * dt;
        }
        const cell = cellOf(at), other = units.at(occupants[cell]);
        occupants[cell] = unit.index;
        if (!other || sideOf(other.owner) === sideOf(unit.owner) || tick < unit.readyTick) continue;
        unit.readyTick = tick + RELOAD_TICKS;
        other.hp = other.hp > BLOW ? other.hp - BLOW : FULL_HP;
      }
    },

    // It does not look at the world, so it plays alike in fog and without.
    bot: ({ random, setInput, sendCommand }) => () => {
      if (random.chance(0.15)) {
        setInput({ moveX: random.between(-1, 1), moveY: random.between(-1, 1) });
      }
      if (!random.chance(0.01)) return;
      const x = random.between(0, SIZE), y = random.between(0, SIZE);
      sendCommand("order", { first: random.int(0, UNITS), x, y });
    },

    views: !hasFog ? undefined : {
      audience: ({ seat }) => sideOf(seat),
      hide({ state: { units } }, side, hide) {
        lit.fill(0);
        for (const { owner, at } of units) {
          if (sideOf(owner) === side) light(cellOf(at), SIGHT_CELLS[sides]);
        }
        for (const unit of units) if (!lit[cellOf(unit.at)]) hide(unit);
      },
    },
  });
}

function light(cell: number, reach: number): void {
  const column = cell % CELLS, row = (cell - column) / CELLS;
  const left = Math.max(column - reach, 0), right = Math.min(column + reach, CELLS - 1);
  for (let y = Math.max(row - reach, 0); y <= Math.min(row + reach, CELLS - 1); y++) {
    for (let x = left; x <= right; x++) lit[y * CELLS + x] = 1;
  }
}
