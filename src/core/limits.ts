export const limits = {
  fileBytes: 50 * 1024 * 1024,
  messageFiles: 20,
  /** Of what is read from a docx, xlsx or pptx file, once unpacked. */
  unpackedBytes: 200 * 1024 * 1024,
  readingMs: 300_000,
  nodes: 10_000,
  jsonDepth: 200,
  /** Of data from servers, models and code. `JSON.stringify` and `structuredClone` overflow the stack at a few thousand. */
  dataDepth: 1000,
  callDepth: 32,
  groupDepth: 32,
  /** Calls under way at once that a flow makes to itself, directly or not. */
  recursions: 10_000,
  /** Spans open at once in one run. It leaves room for a full loop whose subflows are not waited for. */
  underWay: 250_000,
  /** In one run's trace, which is held in memory whole. */
  spans: 1_000_000,
  items: 100_000,
  rounds: 10_000,
  codeMs: 5_000,
  codeBytes: 256 * 1024 * 1024,
  httpMs: 30_000,
  httpBytes: 25 * 1024 * 1024,
  toolResultChars: 20_000,
  modelRequests: 6,
  stateKeyChars: 10_000,
  /** Of one value, as JSON. */
  stateValueChars: 1_000_000,
  /** Timers overflow above this and fire at once. */
  timerMs: 2 ** 31 - 1,
} as const;
