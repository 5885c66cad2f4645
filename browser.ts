/**
 * For a game's page. {@linkcode openPage} makes a whole one in a few lines. The rest are its parts,
 * for a page of your own: each works alone, beside any renderer.
 *
 * @module
 */
export { openPage } from "./net/browser/page/open_page.ts";
export type { Hud, Page, PageOptions, Scene, Score } from "./net/browser/page/page.ts";

export { type DebugDrawOptions, drawPhysics } from "./net/browser/parts/debug_draw.ts";
export { startFrameLoop } from "./net/browser/parts/frame_loop.ts";
export {
  type ButtonBinding,
  type Hands,
  type InputBindings,
  InputSampler,
} from "./net/browser/parts/input_sampler.ts";
export { NetworkPanel } from "./net/browser/parts/network_panel.ts";
export { type Area, type Point, Stage, type TextStyle } from "./net/browser/parts/stage.ts";
