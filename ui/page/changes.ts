/** Gives a function that tells whether its argument differs from the last, to spare a rebuild. */
export function watchChanges(): (value: unknown) => boolean {
  let last: string | undefined;
  return (value) => last !== (last = JSON.stringify(value));
}

/** Hides or shows an element, and spares the browser a layout if that is no change. */
export function setShown(element: HTMLElement, isShown: unknown): void {
  if (element.hidden !== !isShown) element.hidden = !isShown;
}
