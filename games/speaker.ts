// Sound for the samples' pages, with no files to load.

/** A note that slides. */
export interface Note {
  readonly wave: OscillatorType;
  readonly fromHz: number;
  readonly toHz: number;
  readonly seconds: number;
  readonly loudness: number;
}

/** Plays notes, once the browser allows it. */
export class Speaker {
  #audio: AudioContext | undefined;
  #isAllowed = false;
  #isMuted = false;

  constructor() {
    // A browser allows no sound until the visitor has pressed something.
    for (const type of ["keydown", "mousedown", "touchend"]) {
      addEventListener(type, () => this.#isAllowed = true, { once: true, capture: true });
    }
  }

  addMuteButton(page: { addButton(label: string, onClick: () => void): HTMLElement }): void {
    const button = page.addButton("Mute", () => {
      this.#isMuted = !this.#isMuted;
      button.setAttribute("aria-pressed", `${this.#isMuted}`);
    });
  }

  /** At a `distance` of 1 it is half as loud. */
  play({ wave, fromHz, toHz, seconds, loudness }: Note, distance: number): void {
    if (this.#isMuted || document.hidden || !this.#isAllowed) return;
    const audio = this.#audio ??= new AudioContext(), now = audio.currentTime;
    if (audio.state !== "running") {
      audio.resume();
      return;
    }

    const oscillator = new OscillatorNode(audio, { type: wave }), volume = new GainNode(audio);
    oscillator.frequency.setValueAtTime(fromHz, now)
      .exponentialRampToValueAtTime(toHz, now + seconds);
    volume.gain.setValueAtTime(loudness / (1 + distance * distance), now)
      .linearRampToValueAtTime(0, now + seconds);
    oscillator.connect(volume).connect(audio.destination);
    oscillator.start();
    oscillator.stop(now + seconds);
  }
}
