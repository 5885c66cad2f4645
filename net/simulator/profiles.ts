import { checkMembers } from "../../engine/members.ts";

/** One direction of a simulated link. */
export interface LinkConditions {
  /** The mean one-way delay. */
  readonly delayMs: number;
  /** Each datagram's delay is uniform within this of the mean, so datagrams overtake each other. */
  readonly jitterMs: number;
  /** The share of datagrams lost, from 0 to 1. */
  readonly loss: number;
  /** How many are lost in a row, on average; 1 or more. */
  readonly meanRun: number;
  /** The share of datagrams that arrive twice. */
  readonly duplicates: number;
  /** A cap, which counts IP and UDP headers and has a quarter of a second of queue before it. */
  readonly bitsPerSecond?: number;
}

/** The name of a kind of network. */
export type ProfileName = "lan" | "wifi" | "mobile" | "awful";

/** Four kinds of network, from good to barely playable. */
export const PROFILES: Readonly<Record<ProfileName, LinkConditions>> = {
  lan: { delayMs: 1, jitterMs: 0, loss: 0, meanRun: 1, duplicates: 0 },
  wifi: { delayMs: 15, jitterMs: 5, loss: 0.01, meanRun: 1, duplicates: 0 },
  mobile: { delayMs: 50, jitterMs: 15, loss: 0.05, meanRun: 2, duplicates: 0.01 },
  awful: { delayMs: 100, jitterMs: 40, loss: 0.2, meanRun: 3, duplicates: 0.02 },
};

/** A profile, or conditions in which what is left out is perfect. */
export type Network = ProfileName | Partial<LinkConditions>;

/** The conditions that `network` stands for. */
export function conditionsOf(network: Network): LinkConditions {
  if (typeof network !== "string") {
    const names = [...Object.keys(PROFILES.lan), "bitsPerSecond"];
    checkMembers(network, { of: "a network", names }, false);
    return { ...PROFILES.lan, delayMs: 0, ...network };
  }
  if (Object.hasOwn(PROFILES, network)) return PROFILES[network];
  throw new RangeError(
    `No network is called "${network}": there is ${Object.keys(PROFILES).join(", ")}.`,
  );
}
