/** A Q16.16 number. The brand keeps it apart from a plain integer; `<` and `===` work as usual. */
export type Fixed = number & { readonly __fixed: true };
