import type { World } from "../../engine/game/contract.ts";
import { clockText } from "../parts/clock_text.ts";
import { element, setText } from "../parts/dom.ts";
import type { Hud, Score } from "./page.ts";

/** Shows a game's {@linkcode Hud}. */
export class Scoreboard {
  readonly #heading = element("h2");
  readonly #caption = element("small");
  readonly #list = element("ol");
  /** What the list shows, so that it is rebuilt only on a change. */
  #listed = "";
  readonly buttons: HTMLElement = element("nav");
  readonly help: HTMLElement = element("small", { className: "tw-help" });
  readonly banner: HTMLElement = element("div", { className: "tw-banner", role: "alert" });
  readonly element: HTMLElement = element(
    "section",
    { className: "tw-scores" },
    element("header", {}, this.#heading, this.#caption),
    this.#list,
    this.buttons,
    this.help,
  );

  show(hud: Hud, world: World, ownSeat: number | undefined): void {
    const scores: readonly Score[] = hud.scores ??
      [...world.players].map(({ seat }) => ({ seat, score: "" }));
    const rows = scores.map(({ seat, score, note = "", color = "" }) => {
      const { name = "", connected } = world.players.at(seat) ?? {};
      const className = seat === ownSeat ? "tw-own" : connected ? "" : "tw-away";
      return { name, className, score, note, color };
    });
    const clock = hud.secondsLeft === undefined ? "" : clockText(Math.ceil(hud.secondsLeft));
    const [first = "", ...others] = [hud.heading, clock].filter(Boolean);
    setText(this.#heading, first);
    setText(this.#caption, [...others, hud.caption].filter(Boolean).join(" · "));
    setText(this.banner, hud.banner ?? "");
    const listed = JSON.stringify(rows);
    if (listed === this.#listed) return;
    this.#listed = listed;
    this.#list.replaceChildren(...rows.map(({ name, className, score, note, color }) => {
      const dot = element("i");
      dot.style.color = color;
      // `bdi` keeps a name that is written from the right from turning its neighbours round.
      const cells = [element("bdi", { title: name }, name), element("small", {}, note)];
      return element("li", { className }, dot, ...cells, element("b", {}, `${score}`));
    }));
  }
}
