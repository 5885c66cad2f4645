import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setText } from "../parts/dom.ts";
import type { Hands } from "../parts/input_sampler.ts";
import { setShown, watchChanges } from "./changes.ts";
import { NameBox } from "./name_box.ts";
import { shownName } from "./people.ts";
import type { AnyOptions } from "./picture.ts";
import type { Steering } from "./steering.ts";

/** How to play, who shares the screen and with what, and how one more can join. */
export class HelpBar {
  readonly element: HTMLElement;
  readonly #options: AnyOptions;
  readonly #steering: Steering;
  readonly #text = element("small");
  readonly #list = element("ul");
  readonly #hint = element("small");
  readonly #join: HTMLElement;
  readonly #hasChanged = watchChanges();
  #boxes: NameBox[] = [];

  constructor(options: AnyOptions, steering: Steering) {
    this.#options = options;
    this.#steering = steering;
    this.#join = element("div", {}, button("Add a player", () => steering.add()), this.#hint);
    this.element = element(
      "section",
      { className: "tw-help", ariaLabel: "Controls" },
      ...[this.#text, this.#list, this.#join],
    );
  }

  show({ presence, world }: Connection): void {
    const { steerers, sampler, canAdd } = this.#steering;
    const devices = new Set(steerers.map(({ hands }) => hands?.device ?? "keyboard"));
    setText(this.#text, [...devices].map((it) => helpFor(it, this.#options)).join("\n").trim());
    // A phone is not shared, until a gamepad is used.
    setShown(this.#join, canAdd && !devices.has("touch"));
    setText(this.#hint, sampler.joinHint ? `or press ${sampler.joinHint}` : "");
    const shared = steerers.length > 1 ? steerers : [];
    const controls = shared.map(({ index }) => sampler.describe(index));
    if (this.#hasChanged(controls)) this.#list.replaceChildren(...this.#lines(controls));
    shared.forEach(({ player }, i) =>
      this.#boxes[i]?.show(shownName(player.seat, presence, world))
    );
  }

  #lines(controls: readonly string[]): HTMLElement[] {
    const playerAt = (i: number) => this.#steering.steerers[i]?.player;
    this.#boxes = [];
    return controls.map((text, i) => {
      const leave = button("Leave", () => playerAt(i)?.leave()), label = `P${i + 1}`;
      leave.setAttribute("aria-label", `${label} leaves`);
      // The first has the toolbar's box.
      if (i > 0) this.#boxes[i] = new NameBox(`${label}'s name`, (it) => playerAt(i)?.setName(it));
      const cells = [element("b", {}, label), element("small", {}, text)];
      return element("li", {}, ...cells, this.#boxes[i]?.element ?? "", leave);
    });
  }
}

/** The game's own words. On a touch screen nothing else would say what the sticks do. */
function helpFor(device: Hands["device"], { help, aimStick }: AnyOptions): string {
  const sticks = `The left thumb moves.${aimStick ? " The right thumb aims." : ""}`;
  return help?.[device] ?? (device === "touch" ? sticks : "");
}
