import type { Fixed } from "../../math/fixed.ts";
import type { VectorOf } from "../../physics/fractions.ts";
import { checkInteger } from "../../physics/storage/validation.ts";
import type { Block } from "../../state/block.ts";
import type { Pen } from "../pen.ts";
import { AGENT, type Agent, type AgentDefinition, type AgentId, ORDER } from "./agent.ts";
import { AgentGrid } from "./agent_grid.ts";
import { type Arguments, MAX_PUSH_TICKS } from "./arguments.ts";
import { chase, moveTo, place, push, setOrder, steer } from "./orders.ts";
import type { Stage } from "./stage.ts";
import { stepCrowd } from "./step.ts";
import { InRange } from "./targets.ts";
import { traceCrowd } from "./trace.ts";

/**
 * A world's agents: `world.navigation.crowd`. An order stands until the next, and to repeat one
 * costs nothing, so a game may give it on every tick. Distances between agents are from edge to edge.
 */
export class Crowd<N extends number = Fixed> implements Iterable<Agent<N>> {
  readonly #stage: Stage;
  readonly #block: Block;
  readonly #take: Arguments<N>;
  readonly #idleSearches: InRange<Agent<N>>[] = [];
  /** Made on first use, since most worlds are only copied into. */
  #grid: AgentGrid | undefined;
  /** The block's `rewrites` when the grid was made, or -1 once an agent has come, gone or moved. */
  #gridAt = -1;

  /** @ignore */
  constructor(stage: Stage, block: Block, take: Arguments<N>) {
    this.#stage = stage;
    this.#block = block;
    this.#take = take;
  }

  /** The most agents that it can hold, as declared. */
  get capacity(): number {
    return this.#stage.table.capacity;
  }

  /** How many it holds now. */
  get size(): number {
    return this.#stage.table.size;
  }

  /** Adds an agent that stands, or gives `undefined` if the crowd is full. */
  add(definition: AgentDefinition<N>): Agent<N> | undefined {
    const { table, words } = this.#stage, given = this.#take.definition(definition);
    const agent = table.spawn();
    if (!agent) return undefined;
    const row = table.start(agent.index);
    words[row + AGENT.RADIUS] = given.radius;
    words[row + AGENT.SPEED] = given.speed;
    words[row + AGENT.USER] = given.user;
    words[row + AGENT.TEAM] = given.team;
    words[row + AGENT.STATIC] = given.static ? 1 : 0;
    place(this.#stage, row, given.position);
    this.#gridAt = -1;
    return agent as unknown as Agent<N>;
  }

  /** The agent that a handle names, unless it has been removed or is hidden from this world. */
  get(handle: AgentId): Agent<N> | undefined {
    return this.#stage.table.get(handle) as Agent<N> | undefined;
  }

  /** Removes an agent, and those who chase it stop. Removing it again does nothing. */
  remove(agent: Agent<N> | AgentId): void {
    const { table } = this.#stage, row = table.get(this.#take.handle("remove", agent));
    if (row) table.remove(row);
    this.#gridAt = -1;
  }

  /** Visits the agents by index. They may be added and removed meanwhile. */
  [Symbol.iterator](): Iterator<Agent<N>> {
    return this.#stage.table[Symbol.iterator]() as unknown as Iterator<Agent<N>>;
  }

  /** Moves every agent by one tick. Call it once in each step of the game. */
  step(): void {
    stepCrowd(this.#stage, this.#freshGrid());
    this.#gridAt = -1;
  }

  /**
   * Walks until its centre is within `range` of a point, or is as near as walls and others let it
   * get. Returns whether it has arrived.
   */
  moveTo(agent: Agent<N> | AgentId, goal: Readonly<VectorOf<N>>, range: N = 0 as N): boolean {
    const take = this.#take, row = take.row("moveTo", agent);
    const near = take.range("moveTo: range", range);
    return moveTo(this.#stage, row, take.point("moveTo: goal", goal), near);
  }

  /**
   * Follows another agent, and stands firm while within `range` of it. Returns whether it is within
   * range now. If the target has gone, it stops.
   */
  chase(agent: Agent<N> | AgentId, target: Agent<N> | AgentId, range: N = 0 as N): boolean {
    const take = this.#take, row = take.row("chase", agent);
    return chase(this.#stage, row, take.handle("chase", target), take.range("chase: range", range));
  }

  /** Walks as a stick says: at full speed for a length of 1 or more. At zero it stands firm. */
  steer(agent: Agent<N> | AgentId, direction: Readonly<VectorOf<N>>): void {
    const row = this.#take.row("steer", agent);
    steer(this.#stage, row, this.#take.point("steer: direction", direction));
  }

  /** Stands, and makes way for those who walk. */
  stop(agent: Agent<N> | AgentId): void {
    setOrder(this.#stage.words, this.#take.row("stop", agent), ORDER.STOP);
  }

  /** Stands firm, as to fight: the others must walk round it. */
  hold(agent: Agent<N> | AgentId): void {
    setOrder(this.#stage.words, this.#take.row("hold", agent), ORDER.HOLD);
  }

  /**
   * A dash or a knock-back: carries it by `offset` over some ticks, through other agents but not
   * through walls or bodies. Then its order goes on.
   */
  push(agent: Agent<N> | AgentId, offset: Readonly<VectorOf<N>>, ticks = 1): void {
    const row = this.#take.row("push", agent);
    checkInteger("push: ticks", ticks, 1, MAX_PUSH_TICKS);
    push(this.#stage, row, this.#take.point("push: offset", offset), ticks);
  }

  /** Puts it at a point, or the nearest free place, and stops it. */
  teleport(agent: Agent<N> | AgentId, position: Readonly<VectorOf<N>>): void {
    const row = this.#take.row("teleport", agent);
    place(this.#stage, row, this.#take.point("teleport: position", position));
    this.#gridAt = -1;
  }

  /** The first of {@linkcode within}: the nearest that passes the filter. */
  nearest<From extends Agent<N> | Readonly<VectorOf<N>>>(
    from: From,
    range: N,
    filter?: (agent: Agent<N>, from: From) => unknown,
  ): Agent<N> | undefined {
    return this.#search("nearest", from, range, filter).nearest();
  }

  /**
   * The agents within `range` of a point or of another agent, nearest first and then by index. Loop
   * over it once, straight away: it is reused. Agents may be added, moved and removed meanwhile.
   */
  within<From extends Agent<N> | Readonly<VectorOf<N>>>(
    from: From,
    range: N,
    filter?: (agent: Agent<N>, from: From) => unknown,
  ): Iterable<Agent<N>> {
    return this.#search("within", from, range, filter).sorted();
  }

  /**
   * Draws each agent, and what it knows of its way.
   *
   * @ignore
   */
  trace(pen: Pen): void {
    traceCrowd(this.#stage, pen);
  }

  #search(
    call: string,
    from: Agent<N> | Readonly<VectorOf<N>>,
    range: N,
    filter: InRange<Agent<N>>["filter"],
  ): InRange<Agent<N>> {
    const { table } = this.#stage, { x, y, radius, index } = this.#take.seeker(call, from);
    const reach = radius + this.#take.range("A search's range", range);
    const found = this.#idleSearches.pop() ?? new InRange(table, this.#idleSearches);
    found.collect(this.#freshGrid(), x, y, reach, index);
    found.filter = filter;
    found.seeker = from;
    return found;
  }

  #freshGrid(): AgentGrid {
    const grid = this.#grid ??= new AgentGrid(this.#stage.table, this.#stage.words);
    if (this.#gridAt !== this.#block.rewrites) grid.rebuild();
    this.#gridAt = this.#block.rewrites;
    return grid;
  }
}
