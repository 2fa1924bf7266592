/** One message in English and Chinese. `{name}` marks a value. */
export type Wording = readonly [english: string, chinese: string];

/** The names of the `{values}` in a message. */
export type ValueNames<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | ValueNames<Rest> : never;

/** The argument list that a message needs: nothing, or its values. */
export type ValuesOf<Text, Value> = [ValueNames<Text>] extends [never] ? [] : [Record<ValueNames<Text>, Value>];

export type FailureValue = string | number | Failure;

/** An error as plain data, fit for events and storage. `message` is English; the page translates by `code`. */
export interface Failure {
  code: string;
  values: Record<string, FailureValue>;
  message: string;
}

export class FlowError extends Error {
  override name = 'FlowError';
  /** Fails the whole run, whatever `onError` and `retry` say. */
  fatal = false;

  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Every error defined so far, by code. */
export const wordings = new Map<string, Wording>();

export type Failures<T extends Record<string, Wording>> = {
  [Key in keyof T]: (...values: ValuesOf<T[Key][0], FailureValue>) => Failure;
};

/**
 * Declares a group of errors: `throw new FlowError(errors.timeout({ seconds }))`.
 * Call it from a file named `errors.ts` that imports nothing else, since the page loads all of those to translate.
 */
export function defineErrors<const T extends Record<string, Wording>>(group: string, texts: T): Failures<T> {
  const entries = Object.entries(texts).map(([key, wording]) => {
    const code = `${group}.${key}`;
    wordings.set(code, wording);
    const create = (values: Failure['values'] = {}): Failure => ({
      code,
      values,
      message: fill(wording[0], values).trimEnd(),
    });
    return [key, create];
  });
  return Object.fromEntries(entries) as Failures<T>;
}

/** Puts the values in their `{marks}`. `describe` words a value that is itself a failure. */
export function fill(
  text: string,
  values: Failure['values'],
  describe = ({ message }: Failure): string => message,
): string {
  return text.replace(/\{(\w+)\}/g, (mark, name: string) => {
    const value = values[name] ?? mark;
    return typeof value === 'object' ? describe(value) : String(value);
  });
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FlowError) return error.failure;
  return { code: 'unexpected', values: {}, message: error instanceof Error ? error.message : String(error) };
}

export function fatalError(failure: Failure): FlowError {
  return Object.assign(new FlowError(failure), { fatal: true });
}

export function isFatal(error: unknown): boolean {
  return error instanceof FlowError && error.fatal;
}

/** The failure itself or the one nested in it, at any depth, that has the given code. */
export function findCause(failure: Failure, code: string): Failure | undefined {
  if (failure.code === code) return failure;
  const { cause } = failure.values;
  return typeof cause === 'object' ? findCause(cause, code) : undefined;
}
