// Football's page. The server finds this file by its name, and bundles it with all it imports.
import { type Hud, openPage } from "../../../browser.ts";
import football from "../mod.ts";
import { result } from "../referee.ts";
import { AREA, COLORS, drawPitch, type FootballScene, listThings, ripple } from "./draw.ts";

const BANNERS: Record<string, string | undefined> = { goal: "Goal!", kickoff: "Get set" };

openPage(football, {
  title: "Tickwire Football",
  area: AREA,
  moveKeys: {
    left: ["KeyA", "ArrowLeft"],
    right: ["KeyD", "ArrowRight"],
    up: ["KeyQ"],
    down: ["KeyS", "ArrowDown"],
  },
  buttons: {
    kick: { keys: ["Space"], mouse: 0, gamepad: [2, 7], touch: "Kick" },
    jump: { keys: ["KeyW", "ArrowUp"], gamepad: [0], touch: "Jump" },
  },
  localPlayers: [
    {
      moveKeys: { left: ["KeyA"], right: ["KeyD"], up: ["KeyQ"], down: ["KeyS"] },
      buttons: { jump: ["KeyW"], kick: ["Space"] },
    },
    {
      moveKeys: {
        left: ["ArrowLeft"],
        right: ["ArrowRight"],
        up: ["ShiftRight"],
        down: ["ArrowDown"],
      },
      buttons: { jump: ["ArrowUp"], kick: ["Enter"] },
    },
    {},
    {},
  ],
  teamColors: COLORS,
  settingLabels: { goalsToWin: "Goals to win", seconds: "Seconds of play" },
  help: {
    keyboard: "A and D run, and W jumps.\nSpace kicks: high with Q held, and low with S.\n" +
      "A second player has the arrows, Enter to kick and right Shift to lob.",
    gamepad: "The stick runs, A jumps, X kicks.\nPush up to lob, or down to keep it low.",
    touch: "The stick runs. Push up to lob, or down to keep it low.",
  },
  input: ({ move, buttons }) => ({
    // Choosing the loft must not slow the run.
    run: move.x * Math.SQRT2,
    loft: 1 + Math.round(move.y),
    ...buttons,
  }),
  entities: listThings,
  draw: drawPitch,
  hud,
  onEvent(event, { nowMs }) {
    if (event.first && !event.catchingUp && event.type === "kick") {
      ripple(event.data.position, nowMs);
    }
  },
});

function hud({ world }: FootballScene): Hud {
  const { red, blue, clock, stage, footballers } = world.state;
  return {
    heading: `${red} : ${blue}`,
    secondsLeft: clock,
    caption: `first to ${world.settings.goalsToWin}`,
    scores: [...footballers].sort((a, b) => b.team.localeCompare(a.team)).map((footballer) => ({
      seat: footballer.index,
      score: footballer.goals,
      note: footballer.wish === footballer.team ? "" : `to ${footballer.wish}`,
      color: COLORS[footballer.team],
    })),
    banner: world.phase === "finished" ? undefined : BANNERS[stage],
    winner: result(world).winner,
  };
}
