// The suite's property of hidden information: over many more seeds, and with leaks planted.
import { assertThrows } from "@std/assert";
import type { FrameData } from "../../engine/game/frame.ts";
import { Simulation } from "../../engine/game/simulation.ts";
import { View } from "../../engine/views/view.ts";
import { encodeState } from "../../net/protocol/state_codec.ts";
import { Venue } from "../../net/room/venue.ts";
import { CodedView } from "../../net/room/views/coded_view.ts";
import { ViewFeeds } from "../../net/room/views/view_feeds.ts";
import { assertNoLeak } from "./leaks.ts";

Deno.test("no seed tells a side anything of what it cannot see", () => {
  for (let seed = 1; seed <= 60; seed++) assertNoLeak(seed);
});

/** Runs `body` while a method of `prototype` is wrapped. */
function planted<P, K extends keyof P>(prototype: P, name: K, wrap: (sound: P[K]) => P[K]) {
  return (body: () => void): void => {
    const sound = prototype[name];
    prototype[name] = wrap(sound);
    try {
      body();
    } finally {
      prototype[name] = sound;
    }
  };
}

/** The truth of the match that is being played, and the frame that it took last. */
const truth = {} as { world: Simulation; frame: FrameData };
const watchingTruth = planted(
  Simulation.prototype,
  "advance",
  (sound) =>
    function (this: Simulation, frame) {
      if (!this.isPartial) Object.assign(truth, { world: this, frame });
      sound.call(this, frame);
    },
);

/** Has the room add to each audience's frame, after the view has taken it. */
const inFrames = (leak: (frame: FrameData) => void) =>
  planted(CodedView.prototype, "update", (sound) =>
    function (this: CodedView) {
      if (this.tick < this.view.world.tick) leak(this.view.frame);
      sound.call(this);
    });

const LEAKS = {
  "the truth's hash in an Ack": planted(
    CodedView.prototype,
    "update",
    (sound) =>
      function (this: CodedView) {
        sound.call(this);
        if (this.tick === 100) this.hash = truth.world.hash();
      },
  ),
  "the truth after a State's end": planted(
    CodedView.prototype,
    "snapshot",
    (sound) =>
      function* (this: CodedView) {
        return Uint8Array.of(...yield* sound.call(this), ...encodeState(truth.world).slice(4, 8));
      },
  ),
  "an enemy's hints": planted(View.prototype, "hasMember", () => () => true),
  "an enemy's commands": inFrames(({ commands }) => {
    if (commands.length === 0) commands.push(...truth.frame.commands);
  }),
  "an enemy's admission data": inFrames(({ changes }) => {
    changes.splice(0, Infinity, ...truth.frame.changes);
  }),
  "the secret in a ticket": planted(
    Venue.prototype,
    "admit",
    (sound) =>
      function (this: Venue, ...call) {
        return Object.assign(sound.apply(this, call), { secret: truth.world?.match.secret });
      },
  ),
  "the other team's chat": planted(
    ViewFeeds.prototype,
    "audienceOf",
    (sound) =>
      function (this: ViewFeeds, seat) {
        return new Error().stack!.includes("post_office") ? 0 : sound.call(this, seat);
      },
  ),
  "a field that the game forgot": (body: () => void) => body(),
};

Deno.test("each planted leak is caught", () => {
  for (const [name, plant] of Object.entries(LEAKS)) {
    const check = () => assertNoLeak(1, { showsGold: name === "a field that the game forgot" });
    assertThrows(() => watchingTruth(() => plant(check)), Error, "Seed 1 leaks", name);
  }
});
