/** Where `playReplay` finds the code that made a replay. */
export interface PlayReplayOptions {
  /** The folder of builds. By default it is `builds`, beside a replay that is given by its path. */
  readonly builds?: string | URL;
  /** The module or folder of the game as it was, for a replay that names no build. */
  readonly game?: string | URL;
}
