interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under `key` in a Map or WeakMap. If there is none, `make` is called and its result kept. */
export function cached<Key, Value>(store: Store<Key, Value>, key: NoInfer<Key>, make: () => NoInfer<Value>): Value {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make()));
  return value;
}
