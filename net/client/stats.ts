/** A client's running totals. Take a copy, and subtract it later, to measure a stretch of play. */
export class ClientTotals {
  /** Time since it was first live. */
  playedMs = 0;
  /** The part of that in which the shown world stood still for want of frames. */
  stalledMs = 0;
  /** @ignore The part of that in which it was live. The six sums after it are weighted by this. */
  liveMs = 0;
  /** @ignore The lead, in ticks. */
  leadSum = 0;
  /** @ignore Frames waiting in the jitter buffer. */
  bufferSum = 0;
  /** @ignore Copies of each input. */
  inputRedundancySum = 0;
  /** @ignore Copies of each frame. */
  frameRedundancySum = 0;
  /** @ignore The share of the last few dozen datagrams that was lost on the way to the server. */
  lossUpSum = 0;
  /** @ignore The same on the way from it. */
  lossDownSum = 0;
  /** Ticks by which the confirmed world has advanced. */
  confirmedTicks = 0;
  /** Those ticks again, for each local player after the first. */
  extraSeatTicks = 0;
  /** Inputs of its own players that those ticks were sealed without. */
  missedInputs = 0;
  /** Own hashes compared with the server's. */
  hashChecks = 0;
  /** Those that differed. */
  desyncs = 0;
  /** Times that the predicted world was restored and replayed. */
  rollbacks = 0;
  /** Ticks that it has simulated: confirmed, predicted and replayed. */
  steps = 0;
  /** States that replaced the confirmed world. */
  statesApplied = 0;
  /** States that were old, needless or damaged. */
  statesDropped = 0;
  /** Returns to a match, by any path. */
  reconnects = 0;
  /** Seats that its players did not get back on a return. */
  seatsLost = 0;
  /** Bytes of datagrams sent. */
  upBytes = 0;
  /** Bytes of datagrams received. */
  downBytes = 0;
  /** Datagrams dropped as repeats, forgeries or nonsense. */
  droppedDatagrams = 0;
}

/** How a client's link is doing now. */
export interface NetworkStats {
  /** The time from sending a datagram to hearing that it arrived, smoothed. */
  readonly roundTripMs: number;
  /** How much later than usual a late datagram from the server is. */
  readonly jitterMs: number;
  /** The share of datagrams lost on the way to the server. */
  readonly lossUp: number;
  /** The share lost on the way from it. */
  readonly lossDown: number;
  /** Inputs in each datagram, at most. */
  readonly inputRedundancy: number;
  /** Frames in each datagram, at most. */
  readonly frameRedundancy: number;
  /** The newest tick with sampled input, less the newest that the server is known to have sealed. */
  readonly leadTicks: number;
  /** Frames waiting in the jitter buffer. */
  readonly bufferTicks: number;
  /** Ticks by which rollback holds back the player's input. */
  readonly inputDelayTicks: number;
}

/** How much has come of the world that a client is fetching. */
export interface Download {
  /** What has arrived. */
  readonly receivedBytes: number;
  /** The size of the whole, rounded up by under 500. */
  readonly totalBytes: number;
}

/** One client's totals at the end of a run, and at the end of its warm-up. */
export interface ClientRun {
  readonly totals: Readonly<ClientTotals>;
  readonly warm: Readonly<ClientTotals>;
}

/** A run of many clients. Rates and means leave out the warm-up; counts cover all of it. */
export interface RunSummary {
  /** Mean confirmed ticks a second. */
  ticksPerSecond: number;
  /** Own hashes compared with the server's. */
  hashChecks: number;
  /** Those that differed. */
  desyncs: number;
  /** The share of the players' inputs that their ticks were sealed without. */
  missedInputRate: number;
  /** The share of the time in which the shown world stood still for want of frames. */
  stallRate: number;
  /** How far input ran ahead of the server's newest known tick, on average. */
  leadTicks: number;
  /** Mean frames waiting in the jitter buffer. */
  bufferTicks: number;
  /** How many datagrams carried each input, on average. */
  inputRedundancy: number;
  /** How many datagrams carried each frame, on average. */
  frameRedundancy: number;
  /** Times that a predicted world was restored and simulated again. */
  rollbacks: number;
  /** States that replaced a world. */
  statesApplied: number;
  /** States that were old, needless or damaged. */
  statesDropped: number;
  /** Returns to a match. */
  reconnects: number;
  /** Those that did not get the old seat. */
  seatsLost: number;
  /** Mean datagram payload sent by one client. */
  upBytesPerSecond: number;
  /** Mean datagram payload received by one client. */
  downBytesPerSecond: number;
}

/** Pools the totals of all clients, so that each rate is weighted by the time that each played. */
export function summarize(runs: readonly ClientRun[]): RunSummary {
  type Key = keyof ClientTotals;
  const count = (key: Key): number => runs.reduce((sum, run) => sum + run.totals[key], 0);
  const since = (key: Key): number =>
    count(key) - runs.reduce((sum, run) => sum + run.warm[key], 0);
  const ratio = (key: Key, per: Key): number => since(per) > 0 ? since(key) / since(per) : 0;
  const inputs = since("confirmedTicks") + since("extraSeatTicks");
  return {
    ticksPerSecond: 1000 * ratio("confirmedTicks", "playedMs"),
    hashChecks: count("hashChecks"),
    desyncs: count("desyncs"),
    missedInputRate: inputs > 0 ? since("missedInputs") / inputs : 0,
    stallRate: ratio("stalledMs", "playedMs"),
    leadTicks: ratio("leadSum", "liveMs"),
    bufferTicks: ratio("bufferSum", "liveMs"),
    inputRedundancy: ratio("inputRedundancySum", "liveMs"),
    frameRedundancy: ratio("frameRedundancySum", "liveMs"),
    rollbacks: count("rollbacks"),
    statesApplied: count("statesApplied"),
    statesDropped: count("statesDropped"),
    reconnects: count("reconnects"),
    seatsLost: count("seatsLost"),
    upBytesPerSecond: 1000 * ratio("upBytes", "playedMs"),
    downBytesPerSecond: 1000 * ratio("downBytes", "playedMs"),
  };
}
