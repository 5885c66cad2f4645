/**
 * For a game's page. {@linkcode openPage} makes a whole one in a few lines. The rest are its parts,
 * for a page of your own: each works alone, beside any renderer.
 *
 * @module
 */
export { openPage } from "./ui/page/open_page.ts";
export type { Hud, Page, PageOptions, Scene, Score } from "./ui/page/page.ts";

export type { MapArt } from "./ui/map/art.ts";
export { drawMap, type DrawMapOptions } from "./ui/map/draw_map.ts";

export { type DebugDrawOptions, drawNavigation, drawPhysics } from "./ui/parts/debug_draw.ts";
export { drawFog, type FogOptions } from "./ui/parts/fog.ts";
export { startFrameLoop } from "./ui/parts/frame_loop.ts";
export type { ButtonBinding, InputBindings, PlayerKeys } from "./ui/parts/bindings.ts";
export { type Hands, InputSampler } from "./ui/parts/input_sampler.ts";
export { NetworkPanel } from "./ui/parts/network_panel.ts";
export { type Area, type Point, Stage, type TextStyle } from "./ui/parts/stage.ts";
