import type { EventNotice } from "../../../mod.ts";
import { type Note, Speaker } from "../../speaker.ts";
import type { Arena } from "../schema.ts";
import { type ArenaScene, tankKey, toPoint } from "./things.ts";

const NOTES: Record<string, Note | undefined> = {
  shot: { wave: "square", fromHz: 620, toHz: 140, seconds: 0.08, loudness: 0.025 },
  hit: { wave: "triangle", fromHz: 260, toHz: 90, seconds: 0.1, loudness: 0.12 },
  kill: { wave: "sawtooth", fromHz: 170, toHz: 30, seconds: 0.45, loudness: 0.12 },
  spawn: { wave: "sine", fromHz: 280, toHz: 760, seconds: 0.2, loudness: 0.06 },
  roundOver: { wave: "triangle", fromHz: 390, toHz: 790, seconds: 0.6, loudness: 0.12 },
};
/** A sound this far away is half as loud. */
const HALF_METRES = 3;

export const speaker = new Speaker();

/** What the game's events sound like. */
export function playSound(event: EventNotice<Arena>, { entities, seat = -1 }: ArenaScene): void {
  const note = NOTES[event.type], ear = entities.get(tankKey(seat));
  if (!note) return;
  const source = event.type === "roundOver" ? ear : toPoint(event.data.position);
  const metres = ear && source ? Math.hypot(source.x - ear.x, source.y - ear.y) : HALF_METRES;
  speaker.play(note, metres / HALF_METRES);
}
