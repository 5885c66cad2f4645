import { type AgentGrid, ENTRY } from "./agent_grid.ts";
import { METRE } from "./units.ts";
import { MAX_NEIGHBOURS, MOVER, STANCE, work } from "./workspace.ts";

const { X, Y, RADIUS, INDEX, STRIDE } = ENTRY;

/** A cell has room for about 20. Only a heap of agents on one spot is cut short by this. */
const MAX_FROM_CELL = 48;

/**
 * The agents nearest to one, by gap and then by index. That order owes nothing to the grid or to
 * anyone far away, so sums over them round alike in a world that lacks those.
 */
export class Neighbours {
  count = 0;
  readonly slots = new Int32Array(MAX_NEIGHBOURS + 1);
  /** From edge to edge, in metres. */
  readonly gaps = new Float64Array(MAX_NEIGHBOURS + 1);

  /** Finds those whose gap to the agent in a slot is under `look`, in Q16. */
  find(grid: AgentGrid, slot: number, look: number): void {
    const { entries, starts } = grid, { movers } = work, own = slot * STRIDE;
    const x = entries[own + X], y = entries[own + Y], radius = entries[own + RADIUS];
    const reach = radius + look + grid.maxRadius;
    const left = grid.firstLine(x, reach), right = grid.lastLine(x, reach);
    this.count = 0;
    for (let line = grid.firstLine(y, reach), top = grid.lastLine(y, reach); line <= top; line++) {
      for (let column = left; column <= right; column++) {
        const cell = grid.cellAt(column, line);
        const end = Math.min(starts[cell + 1], starts[cell] + MAX_FROM_CELL);
        for (let other = starts[cell]; other < end; other++) {
          const at = other * STRIDE, dx = entries[at + X] - x, dy = entries[at + Y] - y;
          const touch = radius + entries[at + RADIUS];
          const square = (dx * METRE) * (dx * METRE) + (dy * METRE) * (dy * METRE);
          const sight = (touch + look) * METRE;
          if (square >= sight * sight || other === slot) continue;
          if (movers[other * MOVER.STRIDE + MOVER.STANCE] === STANCE.PUSHED) continue;
          this.gaps[this.count] = Math.sqrt(square) - touch * METRE;
          this.#insert(entries, other);
        }
      }
    }
  }

  /** Sorts in a slot whose gap has been written after the last. */
  #insert(entries: Int32Array, slot: number): void {
    const { slots, gaps } = this, gap = gaps[this.count], index = entries[slot * STRIDE + INDEX];
    let i = this.count;
    for (; i > 0 && gaps[i - 1] >= gap; i--) {
      if (gaps[i - 1] === gap && entries[slots[i - 1] * STRIDE + INDEX] < index) break;
      gaps[i] = gaps[i - 1];
      slots[i] = slots[i - 1];
    }
    gaps[i] = gap;
    slots[i] = slot;
    if (this.count < MAX_NEIGHBOURS) this.count++;
  }
}
