// The format of QuickJS's `JS_ReadObject` and `JS_WriteObject`, which are several times faster than its JSON functions.

/** QuickJS refuses any version but its own, so an upgrade that changes the format fails every test. */
export const version = 23;

export const tags = {
  null: 1,
  undefined: 2,
  false: 3,
  true: 4,
  integer: 5,
  float: 6,
  text: 7,
  object: 8,
  array: 9,
} as const;

/** A key is one that QuickJS has built in, given by its number, or text. Other kinds are symbols. */
export const keyTags = { builtIn: 0, text: 1 } as const;
