import type { Scene } from "../../../browser.ts";
import type { Hero, Lanes, LanesWorld, Unit } from "../schema.ts";

/** Only motion is listed. The rest is read from the confirmed world, which knows of every blow. */
export type Thing =
  | { readonly unit: Unit["handle"]; readonly speedX: number; readonly isMoving: boolean }
  | { readonly seat: number; readonly role: Hero["role"] };
export type LanesScene = Scene<Lanes, Thing>;

export const COLORS = ["#4aa5ff", "#ff5d58"] as const;
export const GOLD = "#ffd257";

export function* listThings({ state, navigation }: LanesWorld) {
  for (const { handle: unit, agent } of state.units) {
    const { position, velocity: { x, y } } = navigation.crowd.get(agent)!;
    yield { key: unit, position, data: { unit, speedX: x, isMoving: x * x + y * y > 0.5 } };
  }
  for (const { index: seat, role, position, aim: angle } of state.bolts) {
    yield { key: `bolt ${seat}`, position, angle, data: { seat, role } };
  }
}

/** The player's hero, with its cooldowns as they are predicted, and the tick that they count from. */
export function ownHero(scene: LanesScene): { hero: Hero; tick: number } | undefined {
  const { state, tick } = scene.predicted ?? scene.world;
  const hero = scene.seat === undefined ? undefined : state.heroes.at(scene.seat);
  return hero && { hero, tick };
}

/** Where a seat's hero is drawn, if it is alive and in sight. */
export function placeOf({ world, entities }: LanesScene, seat: number | undefined) {
  const hero = seat === undefined ? undefined : world.state.heroes.at(seat);
  return hero && entities.get(hero.unit);
}
