import { clockText } from "../parts/clock_text.ts";
import { element, setText } from "../parts/dom.ts";
import type { Hud } from "./page.ts";
import type { Row } from "./people.ts";
import { Roster } from "./roster.ts";

/** Shows a game's {@linkcode Hud}. */
export class Scoreboard {
  readonly #heading = element("h2");
  readonly #caption = element("small");
  readonly #roster = new Roster();
  readonly #spectators = element("small", { className: "tw-spectators" });
  readonly buttons: HTMLElement = element("nav");
  readonly banner: HTMLElement = element("div", { className: "tw-banner", role: "alert" });
  readonly element: HTMLElement;

  /** The lobby takes the list's place while it is shown. */
  constructor(lobby: HTMLElement) {
    this.element = element(
      "section",
      { className: "tw-scores", ariaLabel: "Players" },
      element("header", {}, this.#heading, this.#caption),
      ...[lobby, this.#roster.element, this.#spectators, this.buttons],
    );
  }

  show(hud: Hud, rows: readonly Row[], spectators: string): void {
    const clock = hud.secondsLeft === undefined ? "" : clockText(Math.ceil(hud.secondsLeft));
    const [first = "", ...others] = [hud.heading, clock].filter(Boolean);
    setText(this.#heading, first);
    setText(this.#caption, [...others, hud.caption].filter(Boolean).join(" · "));
    setText(this.banner, hud.banner ?? "");
    setText(this.#spectators, spectators);
    this.#roster.show(rows);
  }
}
