import type { Settings, SettingSpec, SettingSpecs } from "../../engine/game/settings.ts";
import { element } from "../parts/dom.ts";
import { watchChanges } from "./changes.ts";
import { inWords } from "./winner.ts";

type Value = Settings[string];
type Control = HTMLInputElement | HTMLSelectElement | HTMLOutputElement;

/** The next match's settings: as text, but for those that the visitor may change. */
export class SettingsForm {
  readonly element: HTMLElement = element("div", { className: "tw-settings" });
  readonly #specs: SettingSpecs;
  readonly #labels: Readonly<Record<string, string>>;
  readonly #propose: (settings: Settings) => void;
  readonly #hasOtherControls = watchChanges();
  readonly #hasOtherValues = watchChanges();
  readonly #controls = new Map<string, Control>();

  constructor(
    specs: SettingSpecs,
    labels: Readonly<Record<string, string>>,
    propose: (settings: Settings) => void,
  ) {
    this.#specs = specs;
    this.#labels = labels;
    this.#propose = propose;
  }

  show(settings: Settings, changeable: readonly string[]): void {
    const names = Object.keys(settings), shape = [names, changeable];
    if (this.#hasOtherControls(shape)) {
      this.element.replaceChildren(...names.map((name) => {
        const control = changeable.includes(name) ? this.#controlFor(name) : element("output");
        this.#controls.set(name, control);
        return element("label", {}, this.#labels[name] ?? inWords(name), control);
      }));
    }
    // Only on a change, or the old value would come back while the new one is on its way.
    if (!this.#hasOtherValues([shape, settings])) return;
    for (const [name, value] of Object.entries(settings)) {
      const control = this.#controls.get(name)!, isText = control instanceof HTMLOutputElement;
      if (typeof value === "boolean" && !isText) (control as HTMLInputElement).checked = value;
      else control.value = isText ? textOf(value) : `${value}`;
    }
  }

  #controlFor(name: string): Control {
    const spec: SettingSpec = this.#specs[name];
    const propose = (value: Value): void => this.#propose({ [name]: value });
    if ("oneOf" in spec) {
      const list = element("select", {}, ...spec.oneOf.map((it) => new Option(inWords(it), it)));
      list.onchange = () => propose(list.value);
      return list;
    }
    if (!("min" in spec)) {
      const box = element("input", { type: "checkbox" });
      box.onchange = () => propose(box.checked);
      return box;
    }
    const box = element("input", { type: "number", min: `${spec.min}`, max: `${spec.max}` });
    box.onchange = () => {
      const typed = Number.isNaN(box.valueAsNumber) ? spec.default : Math.round(box.valueAsNumber);
      propose(box.valueAsNumber = Math.min(Math.max(typed, spec.min), spec.max));
    };
    return box;
  }
}

function textOf(value: Value): string {
  return typeof value === "boolean" ? value ? "Yes" : "No" : inWords(`${value}`);
}
