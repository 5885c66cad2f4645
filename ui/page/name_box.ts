import { cleanName } from "../../net/protocol/names.ts";
import { element } from "../parts/dom.ts";

/** A box for a name. It holds only what others would be shown, and tells each change at once. */
export class NameBox {
  readonly element: HTMLInputElement;

  constructor(label: string, rename: (name: string) => void) {
    const box = this.element = element("input", {
      ...{ type: "text", ariaLabel: label, placeholder: label, dir: "auto" },
      ...{ spellcheck: false, autocomplete: "off", enterKeyHint: "done" },
    });
    const take = (): void => {
      const name = cleanName(box.value, "");
      // A space at the end is the start of the next word.
      if (name !== box.value.trimEnd()) box.value = name;
      if (name) rename(name);
    };
    box.oninput = (event) => (event as InputEvent).isComposing || take();
    box.addEventListener("compositionend", take);
    box.onfocus = () => box.select();
  }

  show(name: string, isFixed = false): void {
    const box = this.element;
    if (document.activeElement !== box && box.value !== name) box.value = cleanName(name, "");
    if (box.readOnly !== isFixed) box.readOnly = isFixed;
  }
}
