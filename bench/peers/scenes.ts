// The benchmark's scenes. Each takes a count, a factor on its lengths and, if it needs one, a seed.
import { Random } from "../../mod.ts";
import type { Scene } from "./scene.ts";
import { churn, discs, drum, pile, polygons, pyramid, tiles } from "./scenes/heaps.ts";
import { net, ragdolls } from "./scenes/jointed.ts";
import { bounce, crowd, rays } from "./scenes/top_down.ts";

export { bounce, churn, crowd, discs, drum, net, pile, polygons, pyramid, ragdolls, rays, tiles };
export type { Scene };

/** Each scene, with its usual count. */
const SCENES = {
  pile: [pile, 1000],
  pyramid: [pyramid, 210],
  bounce: [bounce, 32],
  drum: [drum, 500],
  net: [net, 1104],
  ragdolls: [ragdolls, 50],
  polygons: [polygons, 500],
  tiles: [tiles, 3000],
  discs: [discs, 1000],
  crowd: [crowd, 500],
  churn: [churn, 600],
  rays: [rays, 1000],
} as const;

/** A scene's name. */
export type SceneName = keyof typeof SCENES;

/** Every scene's name. */
export const SCENE_NAMES = Object.keys(SCENES) as SceneName[];

/** How a scene differs from its usual self. */
export interface Variant {
  /** Lays it out anew, and draws whichever of `size` and `count` is not given. */
  readonly seed?: number;
  /** A factor on its lengths. */
  readonly size?: number;
  /** A factor on its number of bodies, hinges, tiles or rays. */
  readonly count?: number;
}

/** Makes a scene, or a variant of it. */
export function sceneOf(name: SceneName, { seed, size, count }: Variant = {}): Scene {
  const [make, usualCount] = SCENES[name];
  const random = new Random((seed ?? 0) * SCENE_NAMES.length + SCENE_NAMES.indexOf(name));
  const draw = (): number => seed === undefined ? 1 : 1.6 ** random.between(-1, 1);
  const drawn = { count: draw(), size: draw() };
  return make(Math.ceil(usualCount * (count ?? drawn.count)), size ?? drawn.size, seed);
}
