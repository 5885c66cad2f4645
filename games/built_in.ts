/** The games that `--game` knows by name. Each is loaded only when it is asked for. */
export const builtInGames = {
  arena: {
    load: (): Promise<unknown> => import("./arena/mod.ts"),
    folder: new URL("./arena/", import.meta.url),
  },
  football: {
    load: (): Promise<unknown> => import("./football/mod.ts"),
    folder: new URL("./football/", import.meta.url),
  },
  lanes: {
    load: (): Promise<unknown> => import("./lanes/mod.ts"),
    folder: new URL("./lanes/", import.meta.url),
  },
};
