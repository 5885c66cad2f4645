// One datagram in each direction, from the bots' recorded combat, at the starting redundancy.
import arena from "../games/arena/mod.ts";
import { Reader, Writer } from "../net/protocol/bits.ts";
import { KEY_BYTES } from "../net/protocol/cipher.ts";
import { readClientMessages, writeClientMessage } from "../net/protocol/client_messages.ts";
import type { Input } from "../net/protocol/client_messages.ts";
import { encodeFrame } from "../net/protocol/frame_codec.ts";
import { Encryption } from "../net/protocol/encryption.ts";
import { readServerMessages, writeServerMessage } from "../net/protocol/server_messages.ts";
import type { ServerMessage } from "../net/protocol/server_messages.ts";
import { RecordedMatch } from "./support/recorded_match.ts";

const INPUT_COPIES = 5, FRAME_COPIES = 3, PACKETS = 1024;

const melee = new RecordedMatch(arena, 8), { world } = melee, { rules } = world.match;
const base = rules.createFrame(), writer = new Writer();
const inputs: Int32Array[] = [], frames: Uint8Array[] = [];
const up: Input[] = [], down: ServerMessage[][] = [];
while (up.length < PACKETS) {
  const frame = melee.nextFrame();
  world.repeatInto(base);
  frames.push(encodeFrame(world, base, frame));
  inputs.push(frame.inputs.slice(0, rules.input.size));
  melee.step();
  if (inputs.length < INPUT_COPIES) continue;
  const { tick } = world;
  up.push({
    type: "input",
    seat: 0,
    ready: true,
    clientAckServerTick: tick - INPUT_COPIES,
    newestTick: tick,
    inputs: inputs.slice(-INPUT_COPIES),
  });
  down.push([{
    type: "ack",
    serverTickProcessed: tick,
    serverLastInputTick: tick + 1,
    serverStateHash: world.hash(),
    frameRedundancy: FRAME_COPIES,
  }, { type: "frames", firstTick: tick - FRAME_COPIES + 1, frames: frames.slice(-FRAME_COPIES) }]);
}

function encodeUp(index: number): Writer {
  writeClientMessage(writer.truncate(), up[index], rules.input);
  return writer;
}

function encodeDown(index: number): Writer {
  writer.truncate();
  for (const message of down[index]) writeServerMessage(writer, message);
  return writer;
}

const upBytes = up.map((_, i) => encodeUp(i).copy());
const downBytes = down.map((_, i) => encodeDown(i).copy());

/** Benches `run` on each packet in turn. */
function benchPackets(name: string, run: (index: number) => unknown): void {
  let count = 0;
  Deno.bench(name, () => void run(count++ % PACKETS));
}

benchPackets("packet encoding, inputs", encodeUp);
benchPackets(
  "packet decoding, inputs",
  (i) => readClientMessages(new Reader(upBytes[i]), rules.input),
);
benchPackets("packet encoding, ack and frames", encodeDown);
benchPackets(
  "packet decoding, ack and frames",
  (i) => readServerMessages(new Reader(downBytes[i])),
);

const key = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
const ends = new Encryption({ session: 1, epoch: 1, sendKey: key, receiveKey: key });
benchPackets("packet encryption and decryption", (i) => {
  const opened = ends.decrypt(ends.encrypt(downBytes[i]));
  if (typeof opened === "string") throw new Error(`The datagram was dropped: ${opened}.`);
});
