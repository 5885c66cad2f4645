/** Whether a key is a shortcut of the browser's, or is meant for the control that has the focus. */
export function isForBrowser({ ctrlKey, metaKey, altKey, code, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (!(target instanceof HTMLElement)) return false;
  const operatesControls = /^(Space|Enter|Arrow)/.test(code);
  const takers = operatesControls
    ? "input, textarea, select, button"
    : "input:not([type=range], [type=checkbox]), textarea";
  return target.isContentEditable || target.matches(takers);
}
