/**
 * The page's layout: three columns on a wide screen. On a tall one it is one column, with room for
 * thumbs under the picture. On a phone's side, thumbs need the edges, so the scores lie over it.
 */
export const STYLE = `
.tw-page { position: fixed; inset: 0; display: grid; background: #0c1018; overflow: hidden;
  padding: 0 env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left);
  grid-template: "bar bar bar" auto "warning warning warning" auto "scores main panel" minmax(0, 1fr)
    "replay replay replay" auto / clamp(150px, 18vw, 250px) minmax(0, 1fr) auto }
.tw-page :is(h1, h2, p, ol, pre) { margin: 0; padding: 0 }
.tw-page :is(h2, p, small, nav, pre, button, .tw-banner):empty { display: none }
.tw-scores header:has(h2:empty + small:empty) { display: none }
.tw-bar, .tw-replay { display: flex; align-items: center; gap: 8px; padding: 8px 14px;
  background: #121825; white-space: nowrap }
.tw-bar { grid-area: bar; border-bottom: 1px solid #1d2534 }
.tw-bar h1 { font-size: 17px; margin-right: 6px }
.tw-bar span { flex: 1; margin-left: 6px; overflow: hidden; text-overflow: ellipsis;
  color: #8d99b0; font-size: 12px }
.tw-bar input { width: 130px; min-width: 0 }
.tw-page .tw-warning { grid-area: warning; padding: 6px 14px; background: #3a2c10; color: #ffd98f;
  font-size: 13px; overflow-wrap: anywhere }
.tw-viewer { display: contents }
.tw-frame { grid-area: scores / scores / replay / panel; z-index: 2; background: #0c1018 }
.tw-frame:empty { display: none }
.tw-frame nav { display: flex; gap: 6px; padding: 6px 14px; overflow-x: auto }
.tw-replay { grid-area: replay; flex-wrap: wrap; row-gap: 4px; border-top: 1px solid #1d2534 }
.tw-replay small { width: 100%; overflow: hidden; text-overflow: ellipsis }
.tw-replay .tw-main { width: 72px }
.tw-replay input { flex: 1; width: 0 }
.tw-page > .tw-panel { grid-area: panel; width: 300px; border-left: 1px solid #1d2534 }
.tw-page > .tw-inspector { grid-area: panel; width: clamp(360px, 36vw, 500px);
  border-left: 1px solid #1d2534 }

.tw-page main { grid-area: main; position: relative; user-select: none; -webkit-user-select: none }
.tw-page main > canvas { position: absolute; width: 100%; height: 100%; touch-action: none }
.tw-playing main > canvas { cursor: crosshair }
.tw-page:not(.tw-playing) .tw-touch { display: none }
.tw-banner, .tw-card { position: absolute; left: 50%; translate: -50% -50%; width: max-content;
  max-width: min(92%, 460px); text-align: center; overflow-wrap: anywhere; border-radius: 14px;
  background: #121825ee; border: 1px solid #2d3850; box-shadow: 0 10px 40px #0009 }
.tw-banner { top: 28%; padding: 12px 26px; font-size: clamp(17px, 2.2vw, 26px); font-weight: 700;
  pointer-events: none }
.tw-card { z-index: 3; top: 50%; display: grid; gap: 10px; justify-items: center; min-width: 250px;
  padding: 20px 26px }
.tw-card h2 { font-size: 18px }
.tw-card p { color: #aab5c9 }
.tw-card progress { width: 100% }
.tw-card.tw-aside { top: 10px; translate: -50% 0; display: flex; align-items: center; min-width: 0;
  padding: 8px 14px }
.tw-aside h2 { font-size: 15px }
.tw-aside progress { width: 120px }

.tw-scores { grid-area: scores; display: flex; flex-direction: column; gap: 14px; min-width: 0;
  padding: 18px 6px 16px 16px; overflow-y: auto }
.tw-scores h2 { font-size: 34px; line-height: 1.1 }
.tw-scores ol { display: grid; gap: 4px; grid-template-columns: minmax(0, 1fr) }
.tw-scores li { display: flex; align-items: center; gap: 8px; padding: 6px 10px;
  background: #121825; border-radius: 7px }
.tw-scores li.tw-own { background: #222d42; font-weight: 600 }
.tw-scores li.tw-away { opacity: .4 }
.tw-scores i { flex: none; width: 10px; height: 10px; border-radius: 50%; background: currentColor }
.tw-scores bdi { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: pre;
  text-align: left }
.tw-scores nav { display: flex; flex-wrap: wrap; gap: 6px }
.tw-scores pre { font-size: 11px; white-space: pre-wrap; color: #aab5c9;
  text-indent: 1em hanging each-line }
.tw-help { white-space: pre-line; line-height: 1.6 }

@media (max-width: 860px), (orientation: portrait) {
  .tw-page:has(> .tw-inspector) .tw-scores { display: none }
  .tw-page:has(> .tw-inspector) main { grid-column: scores / main }
}
@media (orientation: landscape) and (max-height: 500px) {
  .tw-page main { grid-column: scores / main }
  .tw-scores { z-index: 1; pointer-events: none }
  .tw-scores button { pointer-events: auto }
  .tw-scores :is(li, li.tw-own) { background: #121825a0 }
  .tw-scores ol { order: 1 }
  .tw-help { display: none }
  .tw-bar { padding-block: 4px }
  .tw-scores { gap: 8px; padding: 8px 0 8px 10px; font-size: 12px }
  .tw-scores h2 { font-size: 22px }
  .tw-scores li { padding: 3px 8px }
}
@media (orientation: portrait) {
  .tw-page { grid-template: "bar" auto "warning" auto "scores" auto "main" minmax(0, 1fr)
    "panel" auto "replay" auto / minmax(0, 1fr) }
  .tw-page > .tw-panel { width: auto; max-height: 45dvh; border: 0 }
  .tw-page > .tw-inspector { width: auto; height: 52dvh; border: 0 }
  .tw-page:has(> .tw-panel:not([hidden])) .tw-scores :is(ol, pre, .tw-help) { display: none }
  .tw-scores { flex-flow: row wrap; gap: 8px; max-height: 30dvh; padding: 10px 10px 2px;
    align-items: center; font-size: 13px }
  .tw-scores header { flex: 1; display: flex; gap: 10px; align-items: baseline }
  .tw-scores h2 { font-size: 24px }
  .tw-scores :is(ol, pre, .tw-help) { order: 1; width: 100% }
  .tw-scores ol { grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)) }
  .tw-scores li { padding: 3px 8px }
  .tw-help { white-space: normal }
  .tw-playing:not(:has(> aside:not([hidden]))) main:has(.tw-touch:not([hidden])) > canvas {
    height: calc(100% - 140px) }
}
@media (max-width: 860px) {
  .tw-bar, .tw-replay { gap: 5px; padding-inline: 8px; font-size: 13px }
  .tw-bar h1 { display: none }
  .tw-bar input { width: 110px }
  .tw-page .tw-bar :is(button, input) { padding: 0 9px }
}
@media (max-width: 560px) {
  .tw-bar span { display: none }
  .tw-bar input { flex: 1 }
}
@media (max-width: 480px) {
  .tw-bar { flex-wrap: wrap; padding-block: 5px }
  .tw-bar:has(input:not([hidden])) h1 { display: block; width: 45%; font-size: 15px; overflow: hidden;
    text-overflow: ellipsis }
  .tw-bar input { flex: 1 0 45% }
  .tw-page .tw-bar button { flex: 1; padding: 0 3px }
}`;
