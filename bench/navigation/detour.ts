// Detour, through recast-navigation's WebAssembly build, with that library's default steering.
import { Crowd, init, NavMeshQuery, type Vector3 } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { RunError } from "../../cli/command/mod.ts";
import type { Vec2 } from "../../engine/math/numbers.ts";
import type { Level } from "./levels.ts";
import { type Navigator, RADIUS, SPEED, TICK_RATE } from "./navigator.ts";

await init();

/** Recast's cell: half a radius, as its documentation advises. */
const CELL = RADIUS / 2;
/** Enough for the longest path of the maze. The defaults would cut it short. */
const MAX_NODES = 8192, LIMITS = { maxPathPolys: 1024, maxStraightPathPoints: 256 };

const toSpace = ({ x, y }: Vec2): Vector3 => ({ x, y: 0, z: y });
const toPlane = ({ x, z }: Vector3): Vec2 => ({ x, y: z });

export function detour(level: Level): Navigator {
  const { navMesh } = generateSoloNavMesh(...floorOf(level), {
    cs: CELL,
    walkableRadius: RADIUS / CELL,
    // Long edges give the fewest polygons, and so the quickest searches.
    maxEdgeLen: 0,
  });
  if (!navMesh) throw new RunError(`Recast could not build the level "${level.name}".`);
  const query = new NavMeshQuery(navMesh, { maxNodes: MAX_NODES });
  return {
    name: "detour",
    path: ({ from, to }) => query.computePath(toSpace(from), toSpace(to), LIMITS).path.map(toPlane),
    crowd(trips) {
      const crowd = new Crowd(navMesh, { maxAgents: trips.length, maxAgentRadius: RADIUS });
      const agents = trips.map(({ from, to }) => {
        const agent = crowd.addAgent(toSpace(from), { radius: RADIUS, maxSpeed: SPEED });
        agent.requestMoveTarget(toSpace(to));
        return agent;
      });
      return {
        step: () => crowd.update(1 / TICK_RATE),
        position: (agent) => toPlane(agents[agent].position()),
        remove: (agent) => crowd.removeAgent(agents[agent]),
        [Symbol.dispose]: () => crowd.destroy(),
      };
    },
  };
}

/** Two triangles for each free tile. */
function floorOf({ solid, side }: Level): [positions: number[], indices: number[]] {
  const positions: number[] = [], indices: number[] = [];
  solid.forEach((isSolid, tile) => {
    if (isSolid) return;
    const x = tile % side, z = Math.floor(tile / side), first = positions.length / 3;
    positions.push(x, 0, z, x, 0, z + 1, x + 1, 0, z + 1, x + 1, 0, z);
    indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
  });
  return [positions, indices];
}
