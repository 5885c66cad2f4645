// The page of Lanes. The server finds this file by its name, and bundles it with all it imports.
import { type Hud, openPage } from "../../../browser.ts";
import lanes from "../mod.ts";
import { secondsLeft } from "../referee.ts";
import { Camera } from "./camera.ts";
import { BUTTONS, Controls } from "./controls.ts";
import { drawField } from "./draw.ts";
import { Effects } from "./effects.ts";
import { drawGauges } from "./gauges.ts";
import { ChatBox, Picks } from "./panels.ts";
import { COLORS, type LanesScene, listThings } from "./things.ts";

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
      "Your hero attacks what is near.\nBushes hide you. Enter to chat.",
    gamepad: "The left stick walks, and B dashes.\nA shoots, or aim the right stick and let go.",
    touch: "The left thumb walks.\nTap Shot, or aim with the right thumb and let go.",
  },
  entities: listThings,
  area: (scene) => camera.follow(scene),
  input: (hands, scene) => controls.read(hands, scene),
  draw,
  hud,
  onEvent(event, scene) {
    if (event.first && !event.catchingUp) effects.add(event, scene);
  },
});
page.addButton("Chat", () => chat.focus());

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
  const slain = [0, 0];
  for (const { team, deaths } of heroes) slain[1 - team] += deaths;
  if (world.phase === "lobby") return {};
  return {
    heading: slain.join(" : "),
    secondsLeft: secondsLeft(world),
    scores: heroes.map(({ index: seat, team, role, kills, deaths, respawnAt }) => ({
      seat,
      score: `${kills}/${deaths}`,
      note: respawnAt > world.tick ? `${Math.ceil((respawnAt - world.tick) * world.dt)} s` : role,
      color: COLORS[team],
    })),
    banner: effects.news,
  };
}
