import { checkMembers } from "../../engine/members.ts";
import { checkBlend } from "../../net/client/view.ts";
import { BINDINGS, checkBindings, type InputBindings } from "../parts/bindings.ts";
import type { AnyOptions } from "./picture.ts";

const OPTIONS: readonly (keyof AnyOptions)[] = [
  ...BINDINGS,
  ...["title", "help", "area", "connect", "input", "entities", "draw", "hud", "onEvent"] as const,
  ...["teamColors", "settingLabels", "blendMs"] as const,
];
const DEVICES = ["keyboard", "gamepad", "touch"];

/** Objects to a misspelt option of a page, at any depth. `connect` checks its own. */
export function checkOptions(options: AnyOptions, refuse: boolean): void {
  checkMembers(options, { of: "openPage's options", names: OPTIONS }, refuse);
  checkMembers(options.help ?? {}, { of: "help", names: DEVICES }, refuse);
  checkBlend(options.blendMs);
  checkBindings(options, refuse);
}

/** The options that are for the page's `InputSampler`. */
export function bindingsOf(options: AnyOptions): InputBindings {
  return Object.fromEntries(BINDINGS.map((name) => [name, options[name]]));
}
