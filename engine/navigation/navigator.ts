import type { VectorOf } from "../physics/fractions.ts";
import type { Crowd } from "./crowd/crowd.ts";
import type { AgentSize, Navigation, Path } from "./navigation.ts";
import type { ObstacleTable } from "./obstacles.ts";
import type { Rectangle } from "./level/definitions.ts";
import { ringsOf } from "./level/figures.ts";
import type { Pen } from "./pen.ts";
import type { Scale } from "./scale.ts";
import { NO_BUSH } from "./sight/bushes.ts";
import { type Vision, Watchers } from "./sight/vision.ts";
import { Route, type Surface } from "./surface.ts";
import type { Terrain } from "./terrain.ts";

const route = new Route();
const place = { x: 0.5, y: 0.5 };

/** A world's terrain, in the game's numbers. */
export class Navigator<N extends number> implements Navigation<N> {
  readonly obstacles: ObstacleTable;
  readonly terrain: Terrain;
  readonly #crowd: Crowd<N> | undefined;
  readonly #scale: Scale<N>;

  constructor(
    terrain: Terrain,
    obstacles: ObstacleTable,
    crowd: Crowd<N> | undefined,
    scale: Scale<N>,
  ) {
    this.terrain = terrain;
    this.obstacles = obstacles;
    this.#crowd = crowd;
    this.#scale = scale;
  }

  get bounds(): Rectangle<N> {
    const scale = this.#scale, { minX, minY, maxX, maxY } = this.terrain.bounds;
    const [x, y, width, height] = [minX, minY, maxX - minX, maxY - minY].map((it) =>
      scale.show(it)
    );
    return { x, y, width, height };
  }

  /** What the inspector lists, and follows handles into. */
  get tables(): { obstacles: ObstacleTable["rows"]; agents: Crowd<N> | undefined } {
    return { obstacles: this.obstacles.rows, agents: this.#crowd };
  }

  get crowd(): Crowd<N> {
    if (this.#crowd) return this.#crowd;
    throw new TypeError("This game has no crowd. Add crowd: { agents: 100 } to its navigation.");
  }

  findPath(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): Path<N> {
    const scale = this.#scale, points: VectorOf<N>[] = [];
    const x = scale.x("findPath: from", from), y = scale.y("findPath: from", from);
    const toX = scale.x("findPath: to", to), toY = scale.y("findPath: to", to);
    this.#surface(size).findRoute(x, y, toX, toY, route);
    for (let at = 0; at < 2 * route.count; at += 2) {
      points.push(scale.showPoint(route.points[at], route.points[at + 1]));
    }
    const { reached, length, cost } = route;
    return { points, reached, length: scale.show(length), cost: scale.show(cost) };
  }

  nearestPoint(point: Readonly<VectorOf<N>>, size?: AgentSize<N>): VectorOf<N> {
    const scale = this.#scale;
    const x = scale.x("nearestPoint: point", point), y = scale.y("nearestPoint: point", point);
    const isFound = this.#surface(size).nearest(x, y, place);
    return isFound ? scale.showPoint(place.x, place.y) : scale.showPoint(x, y);
  }

  slide(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): VectorOf<N> {
    const scale = this.#scale, x = scale.x("slide: from", from), y = scale.y("slide: from", from);
    const dx = scale.x("slide: to", to) - x, dy = scale.y("slide: to", to) - y;
    this.#surface(size).dash(x, y, dx, dy, place);
    return scale.showPoint(place.x, place.y);
  }

  canWalk(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): boolean {
    const scale = this.#scale,
      x = scale.x("canWalk: from", from),
      y = scale.y("canWalk: from", from);
    return this.#surface(size).isClear(
      x,
      y,
      scale.x("canWalk: to", to),
      scale.y("canWalk: to", to),
    );
  }

  canSee(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>): boolean {
    const scale = this.#scale, x = scale.x("canSee: from", from), y = scale.y("canSee: from", from);
    return this.terrain.canSee(x, y, scale.x("canSee: to", to), scale.y("canSee: to", to));
  }

  isInBush(point: Readonly<VectorOf<N>>): boolean {
    const x = this.#scale.x("isInBush: point", point), y = this.#scale.y("isInBush: point", point);
    return this.terrain.sight.bushes.at(x, y) !== NO_BUSH;
  }

  vision<W extends { readonly position: Readonly<VectorOf<N>> }>(
    watchers: Iterable<W> = [],
    rangeOf?: (watcher: W) => N | 0,
  ): Vision<N> {
    const vision = new Watchers(this.terrain.sight, this.#scale);
    for (const watcher of watchers) vision.add(watcher.position, rangeOf?.(watcher) as N);
    return vision;
  }

  trace(pen: Pen, size?: AgentSize<N>): void {
    const { mesh } = this.#surface(size), { sight, blockers } = this.terrain.edition;
    for (let cell = 0; cell < mesh.cellCount; cell++) {
      const cost = mesh.costOf(cell);
      pen.polygon(mesh.cornersOf(cell), cost === 1 ? "cell" : cost > 1 ? "dear" : "cheap");
    }
    for (const ring of this.terrain.level.walls.flatMap(ringsOf)) pen.polygon(ring, "wall");
    for (const { ring } of sight.bushes.rings) pen.polygon(ring, "bush");
    for (const ring of blockers.flatMap(ringsOf)) pen.polygon(ring, "obstacle");
    this.#crowd?.trace(pen);
  }

  #surface(size: AgentSize<N> | undefined): Surface {
    if (size !== undefined && typeof size !== "object") {
      throw new TypeError(`An agent's size is given as { radius: ${size} }.`);
    }
    const radius = size?.radius === undefined ? 0 : this.#scale.length("radius", size.radius);
    return this.terrain.surface(this.terrain.sizeOf(radius));
  }
}
