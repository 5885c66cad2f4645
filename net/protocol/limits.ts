// The numbers that both ends of the wire must agree on.

/** Rises with every change to the wire that an older peer would misread. */
export const PROTOCOL_VERSION = 1;

/** A 576-byte packet, which every path carries, less 20 bytes of IP header and 8 of UDP. */
export const MAX_DATAGRAM_BYTES = 548;
/**
 * The longest frame. Encryption and feedback leave 516 bytes for messages, and the rest of those
 * are for an Ack and the head of a Frames message.
 */
export const MAX_FRAME_BYTES = 490;
/** The size of each part of a State but the last. With its head, one fills a datagram. */
export const STATE_PART_BYTES = 496;
/** Parts in a State, at most. That is enough for 2²⁶ words, the largest world, at five bytes each. */
export const MAX_STATE_PARTS = 2 ** 20;
/** The same for a client that has not said that it takes more: about 4 MB. */
export const MAX_PLAIN_STATE_PARTS = 8192;
/** The most inputs or frames that are repeated in each datagram. */
export const MAX_REDUNDANCY = 60;
/** Enough for `MAX_PLAYERS`. */
export const SEAT_BITS = 5, MAX_SEAT: number = 2 ** SEAT_BITS - 1;
/** The last tick: 103 days at 120 Hz. The sum of two still fits a signed 32-bit word. */
export const MAX_TICK = 2 ** 30 - 1;

/** A part of the presence has a datagram to itself. One of the wishes goes along with the inputs. */
export const PRESENCE_FORMAT = { partBytes: 480, maxParts: 32 };
export const WISHES_FORMAT = { partBytes: 128, maxParts: 32 };

/** How far past the newest sealed tick an input may be. */
export const INPUT_WINDOW_MS = 3000;
/** A client that lacks more frames than this starts from a State, if those come quickly. */
export const MAX_BACKLOG_MS = 10_000;
/** Both ends keep at least this much of the match as frames. */
export const FRAME_HISTORY_MS = 15_000;
/** A room keeps more, by as long as its slowest State has been on its way, up to this. */
export const MAX_EXTRA_HISTORY_MS = 240_000;
/** A State must arrive at a pace that takes no longer than this, with the grace to spare. */
export const MAX_DOWNLOAD_MS = 3_600_000, DOWNLOAD_GRACE_MS = 120_000;
