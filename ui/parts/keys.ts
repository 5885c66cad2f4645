// Who gets a key: the browser, the control that has the focus, or the game.

const CONTROLS = "input, textarea, select, button, summary, a[href]";
const TEXT_BOXES = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
/** The controls that have a use for the arrows. */
const STEPPED = "select, [type=range], [type=radio]";

/** The control of ours that a pointer used last, until Tab shows that the keyboard is in use. */
let clicked: Element | undefined;

/** Whether a key is a shortcut of the browser's, or is meant for the control that has the focus. */
export function isForBrowser({ ctrlKey, metaKey, altKey, code, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.matches(TEXT_BOXES)) return true;
  if (target === clicked || !/^(Space|Enter|Arrow)/.test(code)) return false;
  if (!isOurs(target)) return target.matches("input, select, button");
  return target.matches(code.startsWith("Arrow") ? STEPPED : CONTROLS);
}

/** Takes the focus from a control of ours, so that all the keys are the game's. */
export function releaseFocus(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && isOurs(focused) && focused.matches(CONTROLS)) {
    focused.blur();
  }
}

/**
 * Hands the keys back to the game when a control of ours has been used. One that was clicked never
 * takes them. A text box keeps them until Enter, Escape or a click elsewhere.
 */
export function watchControls(signal: AbortSignal): void {
  let isPointing = false;
  addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Element)) return;
    const control = target.closest("label")?.control ?? target.closest(CONTROLS);
    clicked = control && isOurs(control) ? control : undefined;
    isPointing = true;
    // The browser would not, where what was clicked takes no focus.
    if (control !== document.activeElement) releaseFocus();
  }, { signal, capture: true });
  addEventListener("keydown", ({ key, isComposing, target }) => {
    isPointing = false;
    if (key === "Tab") clicked = undefined;
    if (isComposing || !(target instanceof Element)) return;
    if (key !== "Escape" && !(key === "Enter" && target.matches(`input:is(${TEXT_BOXES})`))) return;
    // Later, since Enter has yet to commit the text or to submit its form.
    setTimeout(() => document.activeElement === target && releaseFocus());
  }, { signal, capture: true });
  // A number box is a text box, but its arrows can be clicked.
  addEventListener("change", ({ target }) => {
    if (isPointing && target === clicked) releaseFocus();
  }, { signal });
}

function isOurs(element: Element): boolean {
  return element.closest(".tw") !== null;
}
