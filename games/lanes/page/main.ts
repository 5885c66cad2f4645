// The page of Lanes. The server finds this file by its name, and bundles it with all it imports.
import { type Hud, openPage } from "../../../browser.ts";
import lanes from "../mod.ts";
import { secondsLeft, soundness } from "../referee.ts";
import type { Hero, LanesWorld } from "../schema.ts";
import { KINDS } from "../tuning.ts";
import map from "../valley.map.ts";
import { Camera } from "./camera.ts";
import { BUTTONS, Controls } from "./controls.ts";
import { drawField } from "./draw.ts";
import { Effects } from "./effects.ts";
import { drawGauges } from "./gauges.ts";
import { ChatBox, Picks } from "./panels.ts";
import { playSound, speaker } from "./sound.ts";
import { COLORS, type LanesScene, listThings } from "./things.ts";

/** The health of a team's buildings at the start. */
const FULL_HEALTH = KINDS.core.health + KINDS.tower.health * map.objectsOf("tower").length / 2;

const camera = new Camera(), controls = new Controls(), effects = new Effects();
const chat = new ChatBox();
const picks = new Picks((role) => page.connection.sendCommand("pick", { role }));

const page = openPage(lanes, {
  title: "Tickwire Lanes",
  buttons: BUTTONS,
  aimStick: true,
  teamColors: { blue: COLORS[0], red: COLORS[1] },
  help: {
    keyboard: "Right-click or WASD to walk.\nClick to shoot, Space to dash.\n" +
      "Your hero attacks what is near.\nBushes hide you, until you fight.\nEnter to chat.",
    gamepad: "The left stick walks, and B dashes.\nA shoots, or aim the right stick and let go.",
    touch: "The left thumb walks.\nTap Shot, or aim with the right thumb and let go.",
  },
  entities: listThings,
  area: (scene) => camera.follow(scene),
  input: (hands, scene) => controls.read(hands, scene, camera.area),
  draw,
  hud,
  onEvent(event, scene) {
    if (!event.first || event.catchingUp) return;
    effects.add(event, scene);
    playSound(event, scene);
  },
});
page.addButton("Chat", () => chat.focus());
speaker.addMuteButton(page);

function draw(scene: LanesScene): void {
  const { stage } = scene;
  if (!chat.element.isConnected) stage.canvas.parentElement!.append(picks.element, chat.element);
  chat.follow(page.connection);
  picks.show(scene);
  stage.context.save();
  effects.shake(stage);
  drawField(scene, camera.area, controls);
  effects.draw(scene);
  stage.context.restore();
  drawGauges(scene, camera.area);
}

function hud({ world }: LanesScene): Hud {
  const heroes = [...world.state.heroes].sort((a, b) => a.team - b.team);
  if (world.phase === "lobby") return {};
  return {
    heading: [0, 1].map((team) => percentStanding(world, team)).join(" : "),
    caption: "% of buildings, blue : red",
    secondsLeft: secondsLeft(world),
    scores: heroes.map((hero) => ({
      seat: hero.index,
      score: `${hero.kills}/${hero.deaths}`,
      note: noteOn(world, hero),
      color: COLORS[hero.team],
    })),
    banner: effects.news,
  };
}

function percentStanding(world: LanesWorld, team: number): number {
  return Math.floor(100 * soundness(world, team) / FULL_HEALTH);
}

/** Of a hero in the fog or dead, the other team does not know the role. */
function noteOn({ state, phase, tick, dt }: LanesWorld, { unit, role, respawnAt }: Hero): string {
  if (phase === "finished" || state.units.get(unit)) return role;
  return respawnAt > tick ? `${Math.ceil((respawnAt - tick) * dt)} s` : "";
}
