import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setText } from "../parts/dom.ts";
import type { Hands } from "../parts/input_sampler.ts";
import { describeKeys } from "../parts/key_map.ts";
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
    const shared = steerers.length > 1 ? steerers : [];
    // Those who share a screen each have a line of their own.
    const helpFor = (device: Hands["device"]): string =>
      this.#options.help?.[device] ?? (shared.length > 0 ? "" : plainHelp(device, this.#options));
    setText(this.#text, [...devices].map(helpFor).join("\n").trim());
    // A phone is not shared, until a gamepad is used.
    setShown(this.#join, canAdd && !devices.has("touch"));
    setText(this.#hint, sampler.joinHint ? `or press ${sampler.joinHint}` : "");
    const controls = shared.map(({ index }) => sampler.describe(index));
    if (this.#hasChanged(controls)) this.#list.replaceChildren(...this.#lines(controls));
    for (const [i, { player: { seat } }] of shared.entries()) {
      const isFixed = presence?.people.find((it) => it.seat === seat)?.isNameFixed;
      this.#boxes[i].show(shownName(seat, presence, world), isFixed);
    }
  }

  #lines(controls: readonly string[]): HTMLElement[] {
    const playerAt = (i: number) => this.#steering.steerers[i]?.player;
    this.#boxes = [];
    return controls.map((text, i) => {
      const leave = button("Leave", () => playerAt(i)?.leave()), label = `P${i + 1}`;
      leave.setAttribute("aria-label", `${label} leaves`);
      const box = this.#boxes[i] = new NameBox(
        `${label}'s name`,
        (name) => this.#steering.rename(i, name),
      );
      const cells = [element("b", {}, label), element("small", {}, text)];
      return element("li", {}, ...cells, box.element, leave);
    });
  }
}

/** For a game that has no words of its own. */
function plainHelp(device: Hands["device"], options: AnyOptions): string {
  if (device === "keyboard") return describeKeys(options).join("\n");
  const stick = device === "touch" ? "thumb" : "stick";
  return `The left ${stick} moves.${options.aimStick ? ` The right ${stick} aims.` : ""}`;
}
