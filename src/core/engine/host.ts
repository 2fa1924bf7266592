import type { AssistantMessage, Message, ToolSpec, Usage } from '../agent/message.ts';
import type { Failure } from '../failure.ts';
import type { FileStore, FileValue } from '../files/file.ts';
import type { FileAccess } from '../files/run-files.ts';
import type { Field } from '../flow/types.ts';
import type { Json, JsonObject, Path } from '../json.ts';
import type { Escape } from '../text.ts';
import type { StateRequest } from './state.ts';

export type ModelRequest = {
  /** A connection's name. Unset means the user's default one. */
  connection?: string;
  model?: string;
  temperature?: number;
  maxTokens?: number;
  reasoningEffort?: string;
  /** Empty for none. With an `outputSchema`, it already describes that schema. */
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  /** For providers that can enforce a schema. The engine validates the answer either way. */
  outputSchema?: JsonObject;
};

export type ModelReply = {
  message: AssistantMessage;
  finish: 'stop' | 'length';
  usage: Usage | null;
  model: string;
  /** The provider preset's id, for traces. */
  provider?: string;
  /** An estimate of what each file in the request took, by id. */
  fileTokens?: Record<string, number>;
  /** Set by the scripted demo model, so that its answers are labelled. */
  demo?: 'scripted' | 'off-script';
};

/** Names a secret. The Host holds its value and the origins it may go to. */
export type CredentialRef = { name: string; type: 'bearer' | 'basic' | 'header' | 'query'; key?: string };

/** The place of a credential in some text. The Host puts the value there, after each of the `escapes` in turn. */
export type CredentialSlot = { credential: string; escapes: Escape[] };

/** Only a body holds files. The Host sends their bytes. */
export type Pieces = (string | CredentialSlot | FileValue)[];

/** What an HTTP request and a request to an MCP server have in common. */
export type Addressed = {
  /** Already escaped. The Host resolves a relative one. */
  url: string;
  headers?: Record<string, string>;
  credential?: CredentialRef;
  /** The parts that hold credentials or files. The Host sends these instead of their namesakes, which are for reading. */
  slots?: { url?: Pieces; headers?: Record<string, Pieces>; body?: Pieces };
  /** Names a value in the request from which a secret was removed. A recording may answer it; a server never gets it. */
  redacted?: string;
  timeoutMs: number;
};

export type HttpRequest = Addressed & {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** The body of a success comes as a file, whatever its type. */
  asFile?: true;
};

/** Any status is a response. `body` is parsed if JSON, and null if empty. */
export type HttpResponse = {
  status: number;
  headers: Record<string, string>;
  body: Json;
  /** How often the server itself wrote `[redacted]` in the body, if at all. Any more stand for removed secrets. */
  verbatim?: number;
};

/** A redirect that comes this far could not be followed. 304 is the answer that a conditional request asked for. */
export function isDone(status: number): boolean {
  return status < 300 || status === 304;
}

/** Whether a request failed before anything reached a server, so that sending it again repeats nothing. */
export function isUnsent({ code }: Failure): boolean {
  return /^files\.(foreign|gone)$|^stdio\.(?!ended)|^relay\.(own|notAllowed)$|^local\.noToken$|^network\.(badUrl|noScheme|command|passwordInUrl|badRelay|badHeader|bodyNotAllowed|charset|noCredential|noCredentialKey|wrongOrigin|redacted|cookie|mixedContent|refused|unknownHost|certificate)$/.test(
    code,
  );
}

/** What a script drew from the clock, from chance and from the machine. Given back, it makes the script behave the same again. */
export type Entropy = {
  seed: number[];
  times: [epochMs: number, readings: number][];
  /** The dates and numbers that it had written for a locale, by a hash of what it asked. */
  wordings?: Record<string, string>;
};

/** What a script takes for local: an IANA time zone and a BCP 47 locale. The machine's own stands in for one that is unset. */
export type Region = { timeZone?: string; locale?: string };

export type CodeRequest = {
  code: string;
  inputs: JsonObject;
  /** Where in `inputs` an integer too large for a double is held as text. The code gets a `BigInt` there. */
  integers?: Path[];
  timeoutMs: number;
  entropy?: Entropy;
};

/** `entropy` is present when the script read the clock or a random value, or wrote for a locale. */
export type CodeResponse = { value: Json; entropy?: Entropy };

export type KnowledgeRequest = { knowledgeBaseId: string; query: string; topK: number };

export type KnowledgeChunk = { text: string; file: string; page?: number; heading?: string; score: number };

/** With `server`, the name of a local one, the URL is only what people are shown. */
export type McpServer = Addressed & { server?: string };

/** What a node is about to send. It names credentials, and never holds their values. */
export type ApprovalEffect = ({ type: 'http' } & HttpRequest) | ({ type: 'mcp' } & Effects['mcpCall']['request']);

export type ApprovalRequest = {
  tool: string;
  /** What the caller passed. A person may edit these. */
  arguments: JsonObject;
  /** What the node will run with: the arguments laid over its fixed inputs. */
  inputs: JsonObject;
  /** Unset for a kind that sends nothing itself. */
  effect?: ApprovalEffect;
};

export type Approval = { approved: boolean; arguments?: JsonObject; reason?: string };

export type Question = {
  question: string;
  fields: Field[];
  /** Why the last answer did not fit. */
  problem?: Failure;
  /** The MCP server that asks. Such a question may be answered with `declined`. */
  from?: string;
  /** The fields as a JSON Schema, which says more of them. */
  schema?: JsonObject;
  /** The server holds its call open for the answer, so the run cannot end and wait for it. */
  now?: true;
};

export const declined = 'decline';

/** What an MCP server asks of a person in the course of a call. */
export type ServerForm = { from: string; message: string; schema: JsonObject };

export type FormAnswer = { action: 'accept'; content: JsonObject } | { action: 'decline' };

/** The response of an MCP call that needs answers to go on has this key, and an `Unfinished` under it. */
export const unfinishedKey = 'tabloom/unfinished';

export type Unfinished = { forms: Record<string, ServerForm>; state?: string };

type McpCall = McpServer & {
  name: string;
  arguments: JsonObject;
  integers?: Path[];
  /** Goes on with a call that was left unfinished. */
  resumes?: { answers: Record<string, FormAnswer>; state?: string };
};

/** Everything a run can do to the world or learn from it. Both sides are JSON, so any effect can be recorded. */
export interface Effects {
  model: { request: ModelRequest; response: ModelReply };
  http: { request: HttpRequest; response: HttpResponse };
  code: { request: CodeRequest; response: CodeResponse };
  knowledge: { request: KnowledgeRequest; response: KnowledgeChunk[] };
  document: {
    request: { file: FileValue; encoding?: string };
    response: { text: string; rows: JsonObject[]; warnings: Failure[] };
  };
  mcpTools: { request: McpServer; response: ToolSpec[] };
  mcpCall: { request: McpCall; response: Json };
  approve: { request: ApprovalRequest; response: Approval };
  state: { request: StateRequest; response: { value: Json } };
  /** The response is whatever the person gave. The node checks it. */
  ask: { request: Question; response: Json };
  /** The time as ISO text, and a fresh id. */
  moment: { request: null; response: { time: string; id: string } };
}

export type EffectName = keyof Effects;

/** A line of a script's console. `notice` marks the sandbox's own, whose `text` is its English. */
export type Log = { level: 'log' | 'warn' | 'error'; text: string; notice?: Failure };

/** How far a server says it is. */
export type Advance = { done: number; total?: number; message?: string };

/** What an effect reports while it is under way. */
export type Progress =
  | { type: 'text' | 'reasoning'; text: string }
  /** What has streamed so far is void, because the request starts again or the text turned out to be reasoning. */
  | { type: 'reset' }
  | { type: 'wait'; ms: number; attempt: number; cause: Failure }
  | ({ type: 'log' } & Log)
  | { type: 'advance'; advance: Advance }
  | { type: 'warning'; warning: Failure }
  /** Each `[redacted]` in the coming response is the server's own word. */
  | { type: 'verbatim' }
  /** The request body exactly as it goes to a provider. Never holds a key. */
  | { type: 'sent'; url: string; body: Json; provider?: string };

export interface EffectContext {
  signal: AbortSignal;
  /** The key of the span that asks, which is the same from run to run. */
  span: string;
  report: (progress: Progress) => void;
  /** The files of the run. Unset outside one. */
  files?: FileAccess;
  /** For a script. It is the run's, and so no part of a request. */
  region?: Region;
  /** For a model: the name of the node that asks, so that a handoff to it is put to it directly. */
  speaker?: string;
  /** For an approval: the JSON Schema of the arguments, if the call has one. */
  parameters?: JsonObject;
  /** For an approval: the effect that other arguments would have. Rejects if they are invalid. */
  preview?: (edited: JsonObject) => Promise<ApprovalEffect | undefined>;
  /** For an MCP call: gets the answer to a form, while the call stays open. */
  fillIn?: (form: ServerForm) => Promise<FormAnswer>;
  /**
   * Holds the effect until nothing else in the run is under way and no lower `turn` is held. Without a turn it waits
   * for a person, and never resolves. Unset outside a run.
   */
  pause?: (until: { turn?: number; problem?: Failure }) => Promise<void>;
}

export type Effect<Name extends EffectName> = (
  request: Effects[Name]['request'],
  context: EffectContext,
) => Promise<Effects[Name]['response']>;

export type EffectHandlers = { [Name in EffectName]: Effect<Name> };

export type Host = EffectHandlers & {
  /** Without it, a run keeps its files in memory. */
  files?: FileStore;
  /** Milliseconds since the epoch, with fractions. Times events; never reaches a node's output. */
  now: () => number;
  /** Rejects when the signal aborts. */
  sleep: (ms: number, signal: AbortSignal) => Promise<void>;
};

/** A Host whose scripts run in that region. */
export function inRegion(host: Host, region: Region | undefined): Host {
  return region ? { ...host, code: (request, context) => host.code(request, { ...context, region }) } : host;
}
