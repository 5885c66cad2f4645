// All text reaches the page through here, as text nodes: nothing in these parts parses HTML.

type Tags = HTMLElementTagNameMap;

const styled = new Set<string>();

/** A new element. Strings among its children stay text. */
export function element<K extends keyof Tags>(
  tag: K,
  properties: Partial<Tags[K]> = {},
  ...children: (Node | string)[]
): Tags[K] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    // Before version 119, Firefox has these only as attributes.
    const isAria = /^(role$|aria[A-Z])/.test(name);
    if (isAria) created.setAttribute(name.replace(/^aria/, "aria-").toLowerCase(), value as string);
    else Object.assign(created, { [name]: value });
  }
  created.append(...children);
  return created;
}

/** A button that a click leaves unfocused, so that the space bar goes on playing the game. */
export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  const onmousedown = (event: Event): void => event.preventDefault();
  return element("button", { type: "button", className, onclick, onmousedown }, label);
}

/** A slider, which tells each value as it is dragged. */
export function slider(label: string, moved: (value: number) => void): HTMLInputElement {
  const input = element("input", { type: "range", ariaLabel: label });
  input.oninput = () => moved(input.valueAsNumber);
  return input;
}

/** Shows a button as on or off. */
export function setPressed(button: Element, isPressed: boolean): void {
  const text = `${isPressed}`;
  if (button.getAttribute("aria-pressed") !== text) button.setAttribute("aria-pressed", text);
}

/** Sets a node's text, and spares the browser a layout if it is the same. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Adds a style sheet once. It is in a layer, so that any rule of the author's overrides it. */
export function addStyle(css: string): void {
  if (styled.has(css)) return;
  styled.add(css);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer tickwire{${css}}`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/** The look that the page and its panels share. */
export const THEME = `
.tw { color: #e6ebf5; font: 14px/1.35 system-ui, sans-serif; color-scheme: dark;
  accent-color: #5cc8ff; font-variant-numeric: tabular-nums }
.tw, .tw * { box-sizing: border-box }
.tw[hidden], .tw [hidden] { display: none !important }
.tw button, .tw select, .tw input[type=text] { font: inherit; color: inherit; height: 32px;
  padding: 0 12px; background: #1d2534; border: 1px solid #2d3850; border-radius: 7px }
.tw button { cursor: pointer; white-space: nowrap }
.tw button:hover:enabled { background: #28334a }
.tw button:disabled { color: #8d99b0; cursor: default }
.tw button.tw-main, .tw button.tw-main:hover, .tw button[aria-pressed=true],
.tw button[aria-pressed=true]:hover { background: #5cc8ff; border-color: #5cc8ff; color: #06121c }
.tw small { color: #8d99b0; font-size: 12px }`;
