/**
 * The page's layout. Everything has a cell of one grid, and what must lie over the picture shares one
 * column there, so nothing can overlap. A wide screen has three columns, and a tall one has one.
 */
const LAYOUT = `
.tw-page { position: fixed; inset: 0; display: grid; background: #0c1018; overflow: hidden;
  padding: 0 env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left);
  --side: clamp(190px, 19vw, 270px);
  grid-template: "bar bar bar" auto "warning warning warning" auto "scores main panel" minmax(0, 1fr)
    "help main panel" auto "replay replay replay" auto / var(--side) minmax(0, 1fr) auto }
.tw-page.tw-waiting { --side: clamp(216px, 26vw, 330px) }
.tw-page :is(h1, h2, h3, p, ol, ul, dl, dd, pre) { margin: 0; padding: 0 }
.tw-page :is(h2, p, small, nav, pre, button, footer, ol, ul, dl, .tw-banner, .tw-settings):empty {
  display: none }
.tw-page :focus-visible { outline: 2px solid #fff; outline-offset: -2px }
.tw-bar, .tw-replay { display: flex; align-items: center; gap: 8px; padding: 8px 14px;
  background: #121825; white-space: nowrap }
.tw-bar { grid-area: bar; border-bottom: 1px solid #1d2534 }
.tw-bar h1 { font-size: 17px; margin-right: 6px; max-width: 25%; overflow: hidden;
  text-overflow: ellipsis }
.tw-bar > span { flex: 1; overflow: hidden; text-overflow: ellipsis; color: #8d99b0;
  font-size: 12px }
.tw-bar > div { display: flex; gap: inherit }
.tw-bar input { width: 190px; min-width: 0; text-overflow: ellipsis }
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
.tw-page > .tw-panel { grid-area: panel; width: min(300px, 48vw); border-left: 1px solid #1d2534 }
.tw-page > .tw-inspector { grid-area: panel; width: clamp(360px, 36vw, 500px);
  border-left: 1px solid #1d2534 }
.tw-page main { grid-area: main; position: relative; user-select: none; -webkit-user-select: none }
.tw-page main > canvas { position: absolute; width: 100%; height: 100%; touch-action: none }
.tw-playing main > canvas { cursor: crosshair }
.tw-page:is(:not(.tw-playing), .tw-covered) .tw-touch,
.tw-rooted .tw-touch > :first-child > .tw-stick, .tw-page.tw-empty .tw-scores { display: none }
.tw.tw-page.tw-empty { --side: 0px }`;

const BESIDE_THE_PICTURE = `
.tw-scores { grid-area: scores; display: flex; flex-direction: column; gap: 12px; min-width: 0;
  padding: 16px 8px 12px 16px; overflow-y: auto; scrollbar-width: thin }
.tw-scores > * { flex: none }
.tw-scores > header { display: flex; flex-wrap: wrap; gap: 0 10px; align-items: baseline }
.tw-scores > header:has(h2:empty + small:empty) { display: none }
.tw-scores > header h2 { font-size: 34px; line-height: 1.1; overflow-wrap: anywhere }
.tw-waiting .tw-scores > header h2 { font-size: 15px }
.tw-scores nav { display: flex; flex-wrap: wrap; gap: 6px }
.tw-scores pre { font-size: 13px; white-space: pre-wrap; color: #c5cede;
  text-indent: 1em hanging each-line }
.tw-spectators { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.tw-roster { display: grid; gap: 4px; grid-template-columns: minmax(0, 1fr) }
.tw-roster li { display: flex; align-items: center; --gap: 7px; gap: var(--gap); padding: 6px 10px;
  background: #171f2e; border-radius: 7px; text-align: left }
.tw-roster li.tw-own { background: #26334b; font-weight: 600 }
.tw-roster li.tw-away { opacity: .55 }
.tw-roster li > * { flex: none }
.tw-roster b:empty { display: none }
.tw-roster i { width: 10px; height: 10px; border-radius: 50%; background: currentColor }
.tw-roster li bdi { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: pre;
  text-align: left }
.tw-roster li small { max-width: 50%; overflow: hidden; text-overflow: ellipsis; white-space: pre;
  font-weight: 400; color: #a3aec4 }
.tw-roster small:not(:empty) + .tw-you { margin-left: -3px }
.tw-roster small:not(:empty) + .tw-you::before { content: "· " }
.tw-roster:has(.tw-tick) b:last-child { padding-right: 16px; margin-right: var(--gap) }
.tw-tick { width: 16px; height: 16px; border-radius: 50%; border: 1px solid #55627d;
  font: 700 11px/14px system-ui, sans-serif; text-align: center }
.tw-tick.tw-set { background: #6fe39a; border-color: #6fe39a; color: #06210f }

.tw-scores > .tw-lobby { order: -1; flex: 0 1 auto; min-height: 0; display: flex;
  flex-direction: column; gap: inherit }
.tw-lobby header { display: flex; gap: 8px; align-items: center; justify-content: space-between }
.tw-lobby h2 { font-size: 20px; white-space: nowrap }
.tw-lobby header small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
  user-select: all }
.tw-lobby p { color: #ffd98f; overflow-wrap: anywhere }
.tw-sides { display: grid; gap: 10px; grid-template-columns: minmax(0, 1fr); min-height: 44px;
  overflow-y: auto; scrollbar-width: thin }
.tw-sides header { min-height: 29px; margin-bottom: 4px; padding-bottom: 3px;
  border-bottom: 2px solid var(--team, #2d3850) }
.tw-sides h3 { font-size: 1em; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.tw-sides header span { display: flex; flex-wrap: wrap; justify-content: end; gap: 3px }
.tw-page :is(.tw-sides, .tw-help) :is(button, input) { height: 24px; padding: 0 8px; font-size: 12px }
.tw-lobby footer { display: flex; gap: 6px }
.tw-page .tw-lobby footer button { flex: 1 1 auto; padding: 0 6px }

.tw-help { grid-area: help; display: grid; gap: 8px; padding: 0 8px 14px 16px; min-width: 0 }
.tw-help > small { white-space: pre-line; line-height: 1.5 }
.tw-help ul { display: grid; gap: 4px; grid-template-columns: minmax(0, 1fr) }
.tw-help :is(li, div) { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 6px }
.tw-help li small { order: 1; width: 100% }
.tw-help input { flex: 1; width: 72px; text-overflow: ellipsis }`;

const OVER_THE_PICTURE = `
.tw-over { position: absolute; inset: 0; display: flex; flex-direction: column; align-items: center;
  gap: 8px; padding: 10px; pointer-events: none; overflow: hidden }
.tw-covered .tw-over { justify-content: center; background: #0c101899 }
.tw-covered :is(.tw-banner, .tw-state), .tw-ended .tw-scores > :is(header, ol) { display: none }
.tw-covered.tw-ended .tw-state:not(:empty) { display: flex }
.tw-banner, .tw-card, .tw-sheet { max-width: min(100%, 460px); text-align: center;
  overflow-wrap: anywhere; border-radius: 14px; background: #121825; border: 1px solid #2d3850;
  box-shadow: 0 10px 40px #0009 }
.tw-banner { margin-top: 12vh; padding: 12px 26px; font-size: clamp(17px, 2.2vw, 26px);
  font-weight: 700 }
.tw-card:not([hidden]) + .tw-banner { margin-top: 0 }
.tw-card, .tw-sheet { display: flex; flex-direction: column; gap: 12px; padding: 20px 24px;
  min-width: min(100%, 260px); min-height: 0; overflow-y: auto; pointer-events: auto;
  user-select: text; -webkit-user-select: text }
:is(.tw-card, .tw-sheet) > * { flex: none }
:is(.tw-card, .tw-sheet) h2 { font-size: 18px }
:is(.tw-card, .tw-sheet) p { color: #aab5c9 }
:is(.tw-card, .tw-sheet) footer { display: flex; flex-wrap: wrap; gap: 8px; align-items: center;
  justify-content: center }
.tw-card footer button { max-width: 100%; overflow: hidden; text-overflow: ellipsis }
.tw-card progress { width: 100% }
.tw-card summary { color: #8d99b0; font-size: 12px; cursor: pointer }
.tw-card.tw-aside { flex: none; flex-flow: row wrap; gap: 4px 10px; align-items: center;
  justify-content: center; min-width: 0; max-width: 100%; padding: 7px 12px }
.tw-card.tw-aside > * { flex: 0 1 auto }
.tw-card.tw-aside h2 { font-size: 1em }
.tw-aside progress { width: 70px }
.tw-aside details { display: none }
.tw-page .tw-aside button { height: 26px }

.tw-sheet { width: 460px }
.tw-rooms label { display: grid; gap: 4px; text-align: left; color: #aab5c9 }
.tw-rooms form { display: flex; gap: 8px }
.tw-rooms input { flex: 1; width: 100%; min-width: 0 }
.tw-sheet.tw-final h2 { font-size: 26px; line-height: 1.15; color: #ffd98f }
.tw-final header p { font-size: 1.3em; font-weight: 600 }
.tw-sheet.tw-final > div { flex: 0 1 auto; display: grid; gap: inherit; min-height: 28px;
  grid-template-columns: minmax(0, 1fr); overflow-y: auto; scrollbar-width: thin }
.tw-next { width: 100% }
.tw-settings { display: flex; flex-wrap: wrap; gap: 6px 16px; justify-content: center }
.tw-settings label { display: flex; gap: 6px; align-items: center; color: #aab5c9 }
.tw-settings output { color: #fff; font-weight: 600 }
.tw-page .tw-settings :is(select, [type=number]) { height: 26px; padding: 0 6px; font: inherit;
  color: #fff; background: #1d2534; border: 1px solid #2d3850; border-radius: 7px }
.tw-settings [type=number] { width: 64px }

.tw-state { flex: 1; min-height: 0; width: 100%; display: flex; flex-wrap: wrap; gap: 8px 32px;
  place-content: center; overflow: hidden; text-align: center; font-size: 17px }
.tw-state div { width: 100% }
.tw-state :is(dt, dd) { display: inline }
.tw-state dt { color: #8d99b0 }
.tw-state .tw-figure { width: auto }
.tw-figure :is(dt, dd) { display: block }
.tw-figure dd { font-size: clamp(32px, 14vmin, 120px); font-weight: 700; line-height: 1 }
.tw-ended .tw-state { flex: 0 1000 auto; max-height: 70px }
.tw-ended .tw-figure dd { font-size: 32px }`;

/** On a phone the help goes under the picture, and a panel or a sheet takes the scores' place. */
const SMALL_SCREENS = `
@media (max-width: 1000px) {
  .tw-bar input { width: 130px }
}
@media (max-width: 860px), (max-height: 560px), (orientation: portrait) {
  .tw-bar, .tw-replay { gap: 5px; padding: 4px 8px; font-size: 13px }
  .tw-page .tw-bar :is(button, input) { padding: 0 8px }
  .tw-scores { gap: 5px; padding: 6px 4px 6px 8px; font-size: 12px }
  .tw-scores > header h2 { font-size: 22px }
  .tw-page .tw-scores nav button { height: 26px; padding: 0 8px }
  .tw-roster { gap: 2px; font-size: 12px }
  .tw-roster li { --gap: 5px; padding: 2px 6px }
  .tw-roster li small { font-size: 11px }
  .tw-lobby h2 { font-size: 15px }
  .tw-sides { gap: 4px 8px }
  .tw-scores .tw-you, .tw-sides header + ol i { display: none }
  .tw-over { padding: 6px; gap: 5px }
  .tw-banner { margin-top: 0; padding: 6px 16px }
  .tw-card, .tw-sheet { gap: 7px; padding: 10px 12px; font-size: 13px }
  .tw-sheet.tw-final h2 { font-size: 19px }
}
@media (max-width: 860px), (max-height: 700px), (orientation: portrait) {
  .tw-help, .tw-help ul { display: flex; flex-wrap: wrap; gap: 2px 12px; justify-content: center;
    align-items: center }
  .tw-help { padding: 2px 8px 4px; text-align: center }
  .tw-help > small { white-space: normal; line-height: 1.25 }
  .tw-help :is(li, div) { justify-content: center }
  .tw-help li small { order: 0; width: auto }
  .tw-help input { flex: none }
}
@media (max-width: 1000px), (orientation: portrait) {
  .tw-page:is(.tw-ended, .tw-inspecting) { --side: 0px }
  :is(.tw-ended, .tw-inspecting) .tw-scores, .tw-inspecting .tw-touch { display: none }
}
@media (orientation: landscape) and (max-width: 860px), (orientation: landscape) and (max-height: 700px) {
  .tw-page { --side: clamp(160px, 26vw, 250px);
    grid-template-areas: "bar bar bar" "warning warning warning" "scores main panel"
      "scores help panel" "replay replay replay" }
  .tw-page.tw-waiting { --side: clamp(216px, 46vw, 360px) }
  .tw-waiting .tw-scores > header { display: none }
  .tw-sides { grid-template-columns: repeat(auto-fit, minmax(112px, 1fr)) }
  .tw-sides ol:first-child:has(li:nth-child(5)) { grid-template-columns: repeat(2, minmax(0, 1fr)) }
  .tw-final { width: 620px; max-width: 100% }
  .tw-final .tw-roster { grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)) }
  .tw-final header { display: flex; gap: 12px; justify-content: center; align-items: baseline }
  .tw-final header p { flex: none }
  .tw-next { width: auto }
}
@media (orientation: landscape) and (max-width: 1000px) {
  .tw.tw-page.tw-beside { --side: 0px }
  .tw-beside .tw-scores { display: none }
}
@media (orientation: portrait) {
  .tw-page { grid-template: "bar" auto "warning" auto "scores" auto "main" minmax(0, 1fr)
    "help" auto "panel" auto "replay" auto / minmax(0, 1fr) }
  .tw-page > .tw-panel { width: auto; max-height: 40dvh; border: 0 }
  .tw-page > .tw-inspector { width: auto; height: 52dvh; border: 0 }
  .tw-scores { max-height: 34dvh; padding-inline: 8px }
  .tw-waiting .tw-scores { max-height: 48dvh }
  .tw-beside :is(.tw-scores > :not(header), .tw-help), .tw-waiting .tw-scores > header {
    display: none }
  .tw-page:not(.tw-waiting) .tw-scores { flex-flow: row wrap; align-items: center }
  .tw-scores > header { flex: 1 }
  .tw-scores > :is(ol, pre, small) { order: 1; width: 100% }
  .tw-scores .tw-roster, .tw-sides { grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)) }
  .tw-playing:not(.tw-beside, .tw-covered) main:has(.tw-touch:not([hidden])) > canvas {
    height: max(calc(100% - 140px), 55%) }
}
@media (max-width: 860px) {
  .tw-bar h1 { display: none }
}
@media (max-width: 600px) {
  .tw-bar > span { display: none }
  .tw-bar > div, .tw-bar input { flex: 1 1 auto }
  .tw-bar input { width: 100px }
  .tw-bar > div:last-child { flex-grow: 0; margin-left: auto }
}
@media (max-width: 540px) {
  .tw-bar { flex-wrap: wrap }
  .tw-bar > div { width: 100% }
  .tw-bar > div:last-child button { flex: 1 1 auto }
}`;

export const STYLE = LAYOUT + BESIDE_THE_PICTURE + OVER_THE_PICTURE + SMALL_SCREENS;
