/** A Q16.16 number. The brand keeps it apart from a plain integer; `<` and `===` work as usual. */
export type Fixed = number & { readonly __fixed: true };

/** Any number but a `Fixed`, which would be taken for 65,536 times its value. */
export type Ordinary = number & {
  /** Never set. Its type is what the compiler prints when it is given a `Fixed`. */
  readonly __fixed?: "an ordinary number: use this Fixed as it is, in fx.mul, or by fx.toFloat";
};

/**
 * The mark of `fx.ZERO`, which is right at any scale. It is optional, so `let x = fx.ZERO` takes any
 * `Fixed`. Yet a type of only optional members refuses a value that declares none of them, so
 * `Ordinary | Zero` takes `fx.ZERO`, and no other `Fixed`.
 *
 * @ignore
 */
export interface Zero {
  /** Never set. */
  readonly __zero?: true;
}
