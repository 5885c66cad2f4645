import type { EventNotice } from "../../../mod.ts";
import type { Arena } from "../schema.ts";
import { type ArenaScene, tankKey, toPoint } from "./things.ts";

/** A note that slides. */
interface Note {
  readonly wave: OscillatorType;
  readonly fromHz: number;
  readonly toHz: number;
  readonly seconds: number;
  readonly loudness: number;
}

const NOTES: Record<string, Note | undefined> = {
  shot: { wave: "square", fromHz: 620, toHz: 140, seconds: 0.08, loudness: 0.025 },
  hit: { wave: "triangle", fromHz: 260, toHz: 90, seconds: 0.1, loudness: 0.12 },
  kill: { wave: "sawtooth", fromHz: 170, toHz: 30, seconds: 0.45, loudness: 0.12 },
  spawn: { wave: "sine", fromHz: 280, toHz: 760, seconds: 0.2, loudness: 0.06 },
  roundOver: { wave: "triangle", fromHz: 390, toHz: 790, seconds: 0.6, loudness: 0.12 },
};
/** A sound this far away is half as loud. */
const HALF_METRES = 3;

/** What the game's events sound like. */
export class Sound {
  isMuted = false;
  #audio: AudioContext | undefined;
  #isAllowed = false;

  constructor() {
    // A browser allows no sound until the visitor has pressed something.
    for (const type of ["keydown", "mousedown", "touchend"]) {
      addEventListener(type, () => this.#isAllowed = true, { once: true, capture: true });
    }
  }

  play(event: EventNotice<Arena>, { entities, seat = -1 }: ArenaScene): void {
    const note = NOTES[event.type];
    if (!note || this.isMuted || document.hidden || !this.#isAllowed) return;
    const audio = this.#audio ??= new AudioContext(), now = audio.currentTime;
    if (audio.state !== "running") {
      audio.resume();
      return;
    }

    const { wave, fromHz, toHz, seconds, loudness } = note, ear = entities.get(tankKey(seat));
    const source = event.type === "roundOver" ? ear : toPoint(event.data.position);
    const metres = ear && source ? Math.hypot(source.x - ear.x, source.y - ear.y) : HALF_METRES;
    const oscillator = new OscillatorNode(audio, { type: wave }), volume = new GainNode(audio);
    oscillator.frequency.setValueAtTime(fromHz, now)
      .exponentialRampToValueAtTime(toHz, now + seconds);
    volume.gain.setValueAtTime(loudness / (1 + (metres / HALF_METRES) ** 2), now)
      .linearRampToValueAtTime(0, now + seconds);
    oscillator.connect(volume).connect(audio.destination);
    oscillator.start();
    oscillator.stop(now + seconds);
  }
}
