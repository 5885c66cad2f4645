import type { Replay } from "../../net/record/replay.ts";
import { togglePause } from "../inspector/scrubber.ts";
import { clockText } from "../parts/clock_text.ts";
import { button, element, setText, slider } from "../parts/dom.ts";
import { type ReplayPlayer, SPEEDS } from "./replay_player.ts";

/** A seat that many have held is named by the first few. */
const MAX_NAMES = 2;

/** Names a replay's match, over its controls: pause, a bar to seek, speed, and whose view. */
export class ReplayBar {
  readonly element: HTMLElement;
  readonly player: ReplayPlayer;
  readonly #pause = button("", () => togglePause(this.player), "tw-main");
  readonly #position = slider("Seek", (tick) => {
    this.#wantedTick = tick;
  });
  readonly #time = element("output");
  readonly #speed = element(
    "select",
    { ariaLabel: "Speed" },
    ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`)),
  );
  /** A drag raises many events in a frame, and each seek replays from a checkpoint. */
  #wantedTick: number | undefined;

  constructor(player: ReplayPlayer) {
    this.player = player;
    this.#position.max = `${player.lastTick}`;
    this.#speed.onchange = () => {
      player.speed = Number(this.#speed.value);
      // Or Space would open the list again, and not pause.
      this.#speed.blur();
    };
    const caption = captionOf(player.replay);
    this.element = element(
      "footer",
      { className: "tw-replay" },
      element("small", { title: caption }, caption),
      ...[this.#pause, this.#position, this.#time, this.#speed],
      ...player.hasViews ? [sideChooser(player)] : [],
    );
  }

  /** Moves the replay on. */
  update(nowMs: number): void {
    const { player } = this;
    if (this.#wantedTick !== undefined) player.seek(this.#wantedTick);
    this.#wantedTick = undefined;
    player.update(nowMs);
    const { tick, lastTick, tickRate, speed, isPaused } = player;
    this.#position.value = `${tick}`;
    if (document.activeElement !== this.#speed) this.#speed.value = `${speed}`;
    setText(this.#pause, isPaused ? "Play" : "Pause");
    setText(this.#time, `${clockText(tick / tickRate)} / ${clockText(lastTick / tickRate)}`);
  }
}

function sideChooser(player: ReplayPlayer): HTMLElement {
  const { players } = player.replay, seats = [...new Set(players.map(({ seat }) => seat))];
  const options = seats.sort((a, b) => a - b).map((seat) => {
    const names = new Set(players.filter((it) => it.seat === seat).map(({ name }) => name));
    return new Option(`Seat ${seat}: ${[...names].slice(0, MAX_NAMES).join(", ")}`, `${seat}`);
  });
  const chooser = element(
    "select",
    { ariaLabel: "Seen by" },
    new Option("Everything", ""),
    ...options,
  );
  chooser.onchange = () => {
    player.watchAs(chooser.value === "" ? undefined : Number(chooser.value));
    chooser.blur();
  };
  return chooser;
}

function captionOf({ room, match, startedAt, cutShort }: Replay): string {
  const started = new Date(startedAt);
  const date = Number.isNaN(started.getTime())
    ? startedAt
    : started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const caption = `Room ${room} · ${date} · match ${match}`;
  return cutShort ? `${caption} · This replay was cut short.` : caption;
}
