import { button, element, setText } from "../parts/dom.ts";
import type { ReplayPlayer } from "./replay_player.ts";
import { clockText } from "./scoreboard.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** A replay's controls: pause, a bar to seek, and speed. */
export class ReplayBar {
  readonly element: HTMLElement;
  readonly player: ReplayPlayer;
  readonly #pause = button("", () => this.player.toggle(), "tw-main");
  readonly #bar = element("input", { type: "range", ariaLabel: "Seek" });
  readonly #time = element("output");
  /** A drag raises many events in a frame, and each seek replays from a checkpoint. */
  #wantedTick: number | undefined;

  constructor(player: ReplayPlayer) {
    this.player = player;
    this.#bar.max = `${player.replay.lastTick}`;
    this.#bar.oninput = () => this.#wantedTick = +this.#bar.value;
    const choices = SPEEDS.map((it) => new Option(`${it}×`, `${it}`, false, it === player.speed));
    const speed = element("select", { ariaLabel: "Speed" }, ...choices);
    speed.onchange = () => player.speed = +speed.value;
    const note = player.replay.cutShort ? "This replay was cut short." : "";
    this.element = element(
      "footer",
      { className: "tw-replay" },
      ...[this.#pause, this.#bar, this.#time, speed, element("small", {}, note)],
    );
  }

  /** Moves the replay on. It throws where the replay is not as it was recorded. */
  update(nowMs: number): void {
    const { player } = this, { lastTick, tickRate } = player.replay;
    if (this.#wantedTick !== undefined) player.seek(this.#wantedTick);
    this.#wantedTick = undefined;
    player.update(nowMs);
    const { tick } = player.world;
    this.#bar.value = `${tick}`;
    setText(this.#pause, player.isPaused ? "Play" : "Pause");
    setText(this.#time, `${clockText(tick / tickRate)} / ${clockText(lastTick / tickRate)}`);
  }
}
