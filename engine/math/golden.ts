/** 2^32 / φ, rounded down: a constant whose bits have no pattern. */
export const GOLDEN_RATIO = 0x9e3779b9;

/** The prime just under that. As Knuth's multiplier, it spreads neighbouring integers far apart. */
export const GOLDEN_PRIME = 0x9e3779b1;
