// The arena's page. The server finds this file by its name, and bundles it with all it imports.
import { type Hands, type Hud, openPage, type Score } from "../../../browser.ts";
import { fx } from "../../../mod.ts";
import arena from "../mod.ts";
import { byMerit, matchWinner } from "../rounds.ts";
import { drawArena } from "./draw.ts";
import { Effects } from "./effects.ts";
import { playSound, speaker } from "./sound.ts";
import { AREA, type ArenaScene, colorOf, listThings, tankKey } from "./things.ts";

/** A stick that is pushed less than this only aims. */
const FIRING_PUSH = 0.5;

const effects = new Effects();

const page = openPage(arena, {
  title: "Tickwire Arena",
  area: AREA,
  buttons: { fire: { keys: ["Space"], mouse: 0, gamepad: [0, 5, 7] } },
  aimStick: true,
  settingLabels: { rounds: "Rounds (0: endless)", roundSeconds: "Seconds in a round" },
  help: {
    keyboard: "Drive with WASD or the arrows.\nAim with the mouse.\nClick or press Space to fire.",
    gamepad: "The left stick drives.\nThe right stick aims and fires.",
    touch: "The left thumb drives.\nThe right thumb aims and fires.",
  },
  input: (hands, scene) => ({
    moveX: hands.move.x,
    moveY: hands.move.y,
    aim: aimOf(hands, scene),
    fire: hands.buttons.fire || Math.hypot(hands.aim.x, hands.aim.y) > FIRING_PUSH,
  }),
  entities: listThings,
  draw: (scene) => drawArena(scene, effects),
  hud,
  onEvent(event, scene) {
    // A rollback replays ticks, but each event is `first` once. Those in a backlog are old news.
    if (!event.first || event.catchingUp) return;
    effects.add(event, scene);
    playSound(event, scene);
  },
});

speaker.addMuteButton(page);

/** At the mouse, along the second stick, or else the way that the tank drives. */
function aimOf({ pointer, aim, move }: Hands<"fire">, scene: ArenaScene): number | undefined {
  const tank = scene.entities.get(tankKey(scene.seat!));
  if (pointer && tank) {
    const target = scene.stage.toWorld(pointer);
    return Math.atan2(target.y - tank.y, target.x - tank.x);
  }
  const way = [aim, move].find(({ x, y }) => x !== 0 || y !== 0);
  return way && Math.atan2(way.y, way.x);
}

function hud(scene: ArenaScene): Hud {
  const { world } = scene, { tanks, round, stage, clock } = world.state;
  if (world.phase === "finished") {
    // Not from the world's players, who may leave after the end.
    const standings = Array.from(tanks, ({ index: seat, wins, score }) => ({ seat, wins, score }))
      .sort(byMerit);
    const scores = standings.map(({ seat, score, wins }) => scoreOf(seat, score, wins));
    return { caption: "Final standings", scores, winner: matchWinner({ standings }) };
  }
  const ranked = [...tanks].sort((a, b) => b.kills - a.kills || b.wins - a.wins);
  return {
    secondsLeft: fx.toFloat(clock),
    caption: stage === "break"
      ? "Until the next round"
      : `Round ${round} · first to ${world.settings.killsToWin}`,
    scores: ranked.map(({ index, kills, wins }) => scoreOf(index, kills, wins)),
    banner: stage === "break" ? `${roundVerdict(scene)} round ${round}` : undefined,
  };
}

function scoreOf(seat: number, score: number, wins: number): Score {
  return { seat, score, note: wins > 0 ? `★ ${wins}` : "", color: colorOf(seat) };
}

function roundVerdict(scene: ArenaScene): string {
  const { state: { winner }, players } = scene.world;
  if (winner === scene.seat) return "You win";
  return players.at(winner) ? `${scene.nameOf(winner)} wins` : "Nobody wins";
}
