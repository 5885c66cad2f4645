// The rules' numbers, in metres and seconds.

/** `range` is from edge to edge, and `seconds` are between two attacks. */
export const KINDS = {
  soldier: { health: 44, damage: 6, seconds: 1, range: 0.4, radius: 0.3, speed: 3.2, xp: 1 },
  archer: { health: 28, damage: 5, seconds: 1.4, range: 3.5, radius: 0.3, speed: 3.2, xp: 1 },
  knight: { health: 900, damage: 52, seconds: 0.55, range: 1.3, radius: 0.55, speed: 6.2, xp: 30 },
  ranger: { health: 520, damage: 30, seconds: 0.45, range: 5, radius: 0.55, speed: 5.5, xp: 30 },
  mage: { health: 580, damage: 46, seconds: 0.8, range: 4.5, radius: 0.55, speed: 5.5, xp: 30 },
  tower: { health: 2800, damage: 110, seconds: 0.9, range: 6, radius: 1.1, speed: 0, xp: 40 },
  core: { health: 4500, damage: 110, seconds: 0.9, range: 6, radius: 1.7, speed: 0, xp: 0 },
} as const;

export const ROLES = ["knight", "ranger", "mage"] as const;

/** A skill shot goes through minions. It ends at a hero or at its range, in a `blast` that wide. */
export const SHOTS = {
  knight: { damage: 130, seconds: 3.5, speed: 14, range: 7, radius: 1.3, blast: 1.3, shove: 2 },
  ranger: { damage: 150, seconds: 3, speed: 24, range: 14, radius: 0.45, blast: 0.45, shove: 0 },
  mage: { damage: 170, seconds: 4.5, speed: 14, range: 8, radius: 0.4, blast: 2.4, shove: 0.6 },
} as const;

export const DASH = { metres: 5, ticks: 4, seconds: 5 } as const;
/** Each team sends `ranks` of `files` down each of three lanes: 300 minions in all. */
export const WAVE = { seconds: 30, ranks: 10, files: 5, rankSeconds: 0.4 } as const;
export const SIGHT = { minion: 7, other: 11, lingerSeconds: 1 } as const;
/** In shares of full health each second. */
export const HEALING = { fountain: 0.25, fountainMetres: 4, rested: 0.04, restSeconds: 5 } as const;
export const LEVELS = { xp: 60, most: 12, gain: 0.1 } as const;
