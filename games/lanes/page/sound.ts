// What the game's events sound like. Hundreds of minions would be a din, so they are silent.
import { type EventNotice, vec2 } from "../../../mod.ts";
import { type Note, Speaker } from "../../speaker.ts";
import type { Lanes } from "../schema.ts";
import { KINDS } from "../tuning.ts";
import { type LanesScene, placeOf } from "./things.ts";

const NOTES = {
  shot: { wave: "square", fromHz: 700, toHz: 180, seconds: 0.12, loudness: 0.03 },
  blast: { wave: "triangle", fromHz: 200, toHz: 50, seconds: 0.25, loudness: 0.14 },
  blow: { wave: "triangle", fromHz: 300, toHz: 110, seconds: 0.08, loudness: 0.08 },
  death: { wave: "sawtooth", fromHz: 220, toHz: 40, seconds: 0.5, loudness: 0.1 },
  kill: { wave: "sine", fromHz: 520, toHz: 1040, seconds: 0.3, loudness: 0.12 },
  collapse: { wave: "sawtooth", fromHz: 90, toHz: 25, seconds: 1, loudness: 0.12 },
} satisfies Record<string, Note>;
/** A sound this far away is half as loud. */
const HALF_METRES = 7;

export const speaker = new Speaker();

export function playSound({ type, data }: EventNotice<Lanes>, scene: LanesScene): void {
  const { seat } = scene, ear = placeOf(scene, seat);
  const distance = ear ? vec2.distance(ear, data.position) / HALF_METRES : 2;
  if (type === "shot" || type === "blast") speaker.play(NOTES[type], distance);
  else if (type === "hit") {
    const isDuel = data.by >= 0 && data.victim >= 0;
    if (isDuel) speaker.play(NOTES.blow, distance);
  } else if (KINDS[data.kind].speed === 0) speaker.play(NOTES.collapse, 0);
  else if (data.victim >= 0 && data.by === seat) speaker.play(NOTES.kill, 0);
  else if (data.victim >= 0) speaker.play(NOTES.death, data.victim === seat ? 0 : distance);
}
