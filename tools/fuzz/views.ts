// What only a game with views or chat sends: a view's frames, their parts, and pages of chat.
import type { Random } from "../../engine/math/random.ts";
import { PatchError } from "../../engine/views/follower.ts";
import { FrameStore } from "../../net/client/frame_store.ts";
import { OwnRunner } from "../../net/client/runner.ts";
import { MalformedError, Reader, Writer } from "../../net/protocol/bits.ts";
import { decodeChat, encodeChat } from "../../net/protocol/chat.ts";
import { readClientMessages, writeClientMessage } from "../../net/protocol/client_messages.ts";
import { framePart, partsOf } from "../../net/protocol/frame_parts.ts";
import { MAX_MESSAGE_BYTES } from "../../net/protocol/link.ts";
import { readServerMessages, writeServerMessage } from "../../net/protocol/server_messages.ts";
import { decodeViewFrame, encodeViewFrame } from "../../net/protocol/view_frame.ts";
import { FrameDownload } from "../../net/room/frame_download.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { bushes } from "../../tests/net/bushes.ts";
import { mutateBytes } from "./mutate.ts";
import { check, eachAlone, lazily, type Target } from "./target.ts";

/** A view before a flare, and the long frame that brings the mines into it. */
const flare = lazily(() => {
  const match = new Simulator(bushes(), { players: 1, bots: false });
  match.run({ seconds: 1 });
  const [vantage] = match.room.roster.vantages, { world } = vantage.current!.view;
  const before = world.match.createWorld();
  match.clients[0].sendCommand("flare");
  while (!match.world.state.isLit) {
    before.copyFrom(world);
    match.run({ seconds: 1, until: () => world.tick > before.tick });
  }
  const { tick } = world, frame = vantage.frames.get(tick)!, runner = new OwnRunner(world.match);
  return { vantage, before, tick, frame, runner };
});

const writer = new Writer();

function takePatch(random: Random): string {
  const { before, tick, frame, runner } = flare();
  runner.replace(before);
  const sound = decodeViewFrame(frame), length = random.pick([40, sound.patch.length]);
  const patch = mutateBytes(random, sound.patch.subarray(0, length));
  runner.advance(tick, encodeViewFrame({ frame: sound.frame, patch }));
  return "patch";
}

/** Whatever comes, the room answers the requests that follow with messages that fit. */
function fetchParts(random: Random): string {
  const { vantage, tick, frame, before: { inputFormat } } = flare(), store = new FrameStore(50);
  const download = new FrameDownload(vantage);
  store.continueFrom(tick - 1);
  writeServerMessage(writer.truncate(), framePart(tick, frame, random.int(0, partsOf(frame) - 1)));
  for (const it of readServerMessages(new Reader(mutateBytes(random, writer.copy())))) {
    if (it.type === "framePart") store.addPart(it);
  }
  writer.truncate();
  for (const gap of store.gaps(tick - 1, tick)) writeClientMessage(writer, gap, inputFormat);
  download.requests = readClientMessages(
    new Reader(mutateBytes(random, writer.copy())),
    inputFormat,
  )
    .filter((it) => it.type === "partRequest" || it.type === "frameRequest");
  for (let sent = 0, message; !download.isSpent(0) && (message = download.next(0, true)); sent++) {
    writeServerMessage(writer.truncate(), message);
    check(writer.length <= MAX_MESSAGE_BYTES && sent < 100, "An answer has no bound.");
    download.markSent(message, 0);
  }
  return "parts";
}

function readChat(random: Random): string {
  const line = { seat: 1, name: "Zoë", to: random.pick(["all", "team", 3] as const), text: "hi" };
  const sound = encodeChat({ received: 2, first: 1, lines: [line, line] }, MAX_MESSAGE_BYTES);
  const passedOn = encodeChat(decodeChat(mutateBytes(random, sound)), 0);
  check(passedOn.length < MAX_MESSAGE_BYTES, "A line does not fit a datagram.");
  return "chat";
}

/** Each is refused as malformed, or does no harm. */
export const viewMessages: Target = eachAlone(5, (random) => {
  try {
    return random.pick([takePatch, fetchParts, readChat])(random);
  } catch (error) {
    if (error instanceof MalformedError || error instanceof PatchError) return "malformed";
    throw error;
  }
});
