/** The inspector's look: amber is the tick before, and pink the prediction. Low, it has tabs. */
export const STYLE = `
.tw-inspector { display: flex; flex-direction: column; gap: 7px; padding: 10px 12px; min-width: 0;
  background: #121825; font-size: 13px; container: inspector / size; overflow: hidden auto }
.tw-inspector > * { flex: none }
.tw-inspector .tw-row { display: flex; gap: 6px; align-items: center }
.tw-inspector .tw-row :is(button, input[type=text]) { height: 28px; padding: 0 10px; min-width: 0 }
.tw-inspector .tw-row button { flex: none }
.tw-inspector .tw-row button.tw-main { width: 74px; padding: 0 }
.tw-inspector .tw-row button.tw-step { width: 32px; padding: 0; font-size: 18px; line-height: 1 }
.tw-inspector label { flex: 1; display: flex; gap: 6px; align-items: center; min-width: 0 }
.tw-inspector input { flex: 1; width: 0; margin: 0 }
.tw-inspector [type=range]:not([hidden]) + small { width: 200px; text-align: right;
  white-space: nowrap }
.tw-inspector nav.tw-row { display: none }
.tw-inspector nav.tw-row button { flex: 1 1 auto }
.tw-inspector .tw-before { color: #ffc46b }
.tw-inspector .tw-predicted { color: #ff8fd0 }

.tw-inspector .tw-outline { flex: 1; display: flex; flex-direction: column; gap: 3px;
  min-height: 120px }
.tw-lines, .tw-inputs, .tw-events { overflow: auto; background: #0c1018; border-radius: 7px;
  scrollbar-width: thin }
.tw-line, .tw-inputs, .tw-events { font: 11.5px/22px ui-monospace, Menlo, Consolas, monospace }
.tw-lines { flex: 1 1 0; overflow-anchor: none }
.tw-lines, .tw-titles { overflow-x: hidden; scrollbar-gutter: stable; scrollbar-width: thin }
.tw-lines[data-empty]::before { content: "No field to show."; display: block; padding: 4px 8px;
  color: #8d99b0 }
.tw-lines > div { position: relative; overflow: clip }
.tw-line { display: grid; grid-template-columns: 1.9fr repeat(3, 1fr); gap: 6px; padding-right: 6px }
.tw-line > * { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: pre;
  text-align: left }
.tw-titles { flex: none; color: #8d99b0 }
.tw-lines .tw-line { position: absolute; width: 100% }
.tw-lines .tw-line:hover { background: #1d2534 }
.tw-line > :first-child::before { content: ""; display: inline-block; width: 18px; color: #8d99b0;
  text-align: center }
.tw-line[aria-expanded] { cursor: pointer; user-select: none; -webkit-user-select: none }
.tw-line[aria-expanded=true] > :first-child::before { content: "▾" }
.tw-line[aria-expanded=false] > :first-child::before { content: "▸" }
.tw-lines .tw-line > :first-child { color: #9fd8ff }
.tw-line[aria-expanded] > :nth-child(2) { color: #8d99b0 }
.tw-line > .tw-before { grid-area: 1 / 3 }
.tw-line > .tw-predicted { grid-area: 1 / 4 }
.tw-line > :is(.tw-before, .tw-predicted):empty { display: none }
.tw-line:has(> .tw-before:empty) > :nth-child(2) { grid-column: 2 / 4 }
.tw-line:has(> .tw-before:empty + :empty) > :nth-child(2) { grid-column: 2 / 5 }
.tw-changed { box-shadow: inset 2px 0 #ffc46b }
.tw-mispredicted { box-shadow: inset -2px 0 #ff8fd0 }
.tw-changed.tw-mispredicted { box-shadow: inset 2px 0 #ffc46b, inset -2px 0 #ff8fd0 }
.tw-changed:not([aria-expanded]) { background: #ffc46b12 }
.tw-absent > :first-child { text-decoration: line-through; opacity: .6 }

.tw-inputs, .tw-events { padding: 4px 8px; line-height: 18px }
.tw-inputs { max-height: 22% }
.tw-events { height: 22% }
.tw-inputs table { width: 100%; border-collapse: collapse }
.tw-inputs :is(th, td) { padding: 0 0 0 10px; text-align: right; vertical-align: top;
  white-space: pre; width: 68px }
.tw-inputs th { color: #8d99b0; font-weight: 400 }
.tw-inputs tr > :first-child { padding: 0; width: auto; min-width: 84px; max-width: 0;
  text-align: left; overflow: hidden; text-overflow: ellipsis }
.tw-inputs mark { margin-right: 5px; padding: 0 4px; border-radius: 4px; background: #ff6b6b;
  color: #1a0606 }
.tw-events ol { margin: 0; padding: 0; list-style: none; overflow-wrap: anywhere }
.tw-events li:not(.tw-predicted) b { color: #7ee787 }

@container inspector (max-width: 350px) {
  .tw-inspector label small { display: none }
  .tw-inspector .tw-row label input[type=text] { padding: 0 5px }
  .tw-inspector .tw-line { font-size: 10.5px; gap: 4px; grid-template-columns: 1.6fr repeat(3, 1fr) }
}
@container inspector (max-height: 520px) {
  .tw-inspector nav.tw-row { display: flex }
  .tw-inspector > :is(.tw-inputs, .tw-events) { flex: 1 1 0; min-height: 80px; max-height: none }
  .tw-inspector:not([data-tab=state]) .tw-outline, .tw-inspector:not([data-tab=inputs]) .tw-inputs,
  .tw-inspector:not([data-tab=events]) .tw-events { display: none }
}`;
