import { openPage } from "tickwire/browser";
import game, { DISC, RING } from "./game.ts";

const color = (seat: number) => `hsl(${190 + seat * 135} 80% 65%)`;

openPage(game, {
  area: { x: -9, y: -9, width: 18, height: 18 },
  input: ({ move }) => ({ moveX: move.x, moveY: move.y }),
  *entities({ state, physics }) {
    yield { key: "coin", position: state.coin, life: state.coinsTaken };
    for (const { index, body, falls } of state.discs) {
      yield { key: index, position: physics.bodies.position(body), life: falls };
    }
  },
  draw({ stage, entities, seat }) {
    stage.circle({ x: 0, y: 0 }, RING, "#1d2738");
    for (const [key, at] of entities) {
      if (typeof key === "string") stage.circle(at, 0.3, "gold");
      else stage.circle(at, DISC, color(key));
      if (key === seat) stage.text(at, "you");
    }
  },
  hud: ({ world: { state: { discs } } }) => ({
    scores: [...discs].map(({ index: seat, score }) => ({ seat, score, color: color(seat) })),
  }),
});
