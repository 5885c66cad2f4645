import { openPage } from "../../../browser.ts";
import party from "./game.ts";

const teamColors = { red: "#ff6b6b", blue: "#5c9dff" };

const page = openPage(party, {
  title: "Party",
  teamColors,
  area: { x: -8, y: -1, width: 16, height: 9 },
  buttons: { jump: { keys: ["Space"], gamepad: [0], touch: "Jump" } },
  localPlayers: [{ buttons: { jump: ["Space"] } }, { buttons: { jump: ["Enter"] } }, {}, {}],
  aimStick: true,
  help: { keyboard: "A and D run.\nSpace jumps.", touch: "The left thumb runs.\nThe right aims." },
  input: ({ move, buttons }) => ({ run: move.x, jump: buttons.jump }),
  *entities({ players, state }) {
    for (const { seat } of players) {
      yield { key: seat, position: { x: state.runners.at(seat)?.x ?? 0, y: seat } };
    }
  },
  draw({ stage, world, entities, seats, nameOf }) {
    stage.box({ x: -8, y: -1, width: 16, height: 9 }, "#16231c");
    for (const { seat, team } of world.players) {
      // This throws in any frame whose entities are not its world's.
      const at = entities.get(seat);
      stage.circle(at, seats.includes(seat) ? 0.45 : 0.3, teamColors[team]);
      stage.text({ x: at.x + 2, y: at.y }, nameOf(seat), { maxWidth: 60 });
    }
  },
  hud: ({ world }) => ({
    heading: "10 : 12",
    secondsLeft: 90,
    caption: `${world.settings.laps} laps`,
    scores: [...world.players].map(({ seat }) => ({ seat, score: 3 * seat })),
    banner: world.phase === "playing" ? "Last lap!" : undefined,
  }),
});
page.addButton("Win", () => page.connection.sendCommand("win"));
