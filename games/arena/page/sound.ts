import type { EventNotice } from "../../../mod.ts";
import type { Arena } from "../schema.ts";
import { type ArenaScene, tankKey, toPoint } from "./things.ts";

/** Each sound is one note that slides: its wave, from and to in hertz, seconds and loudness. */
const NOTES: Record<string, [OscillatorType, number, number, number, number] | undefined> = {
  shot: ["square", 620, 140, 0.08, 0.025],
  hit: ["triangle", 260, 90, 0.1, 0.12],
  kill: ["sawtooth", 170, 30, 0.45, 0.12],
  spawn: ["sine", 280, 760, 0.2, 0.06],
  roundOver: ["triangle", 390, 790, 0.6, 0.12],
};
/** A sound this far away is half as loud. */
const HALF_METRES = 3;

/** What the game's events sound like. */
export class Sound {
  isMuted = false;
  #audio: AudioContext | undefined;

  play(event: EventNotice<Arena>, { entities, seat = -1 }: ArenaScene): void {
    const note = NOTES[event.type];
    // A browser allows no sound until the visitor has pressed something.
    if (!note || this.isMuted || document.hidden || !navigator.userActivation?.hasBeenActive) {
      return;
    }
    const audio = this.#audio ??= new AudioContext(), now = audio.currentTime;
    if (audio.state !== "running") return void audio.resume();

    const [type, fromHz, toHz, seconds, loudness] = note, ear = entities.get(tankKey(seat));
    const source = event.type === "roundOver" ? ear : toPoint(event.data.position);
    const metres = ear && source ? Math.hypot(source.x - ear.x, source.y - ear.y) : HALF_METRES;
    const oscillator = new OscillatorNode(audio, { type }), volume = new GainNode(audio);
    oscillator.frequency.setValueAtTime(fromHz, now)
      .exponentialRampToValueAtTime(toHz, now + seconds);
    volume.gain.setValueAtTime(loudness / (1 + (metres / HALF_METRES) ** 2), now)
      .linearRampToValueAtTime(0, now + seconds);
    oscillator.connect(volume).connect(audio.destination);
    oscillator.start();
    oscillator.stop(now + seconds);
  }
}
