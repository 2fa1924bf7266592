import type { Usage } from '../../core/agent/message.ts';
import type { Waiting } from '../../core/engine/waiting.ts';
import type { Failure } from '../../core/failure.ts';
import type { FileValue } from '../../core/files/file.ts';
import type { Field } from '../../core/flow/types.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import type { Source } from '../runs/sources.ts';

// What a served flow and its app page say to each other. docs/reference/server.md lists the routes.

/**
 * The owner sends `Authorization: Bearer TOKEN`. A visitor sends this header with the value that a response last had in
 * it. It is no cookie, because browsers keep cookies from a page inside another site's frame.
 */
export const visitorHeader = 'Tabloom-Visitor';

/** `GET /app`. It answers 401 if the page must ask for the token. */
export interface AppDescription {
  /** The flow's id. */
  id: string;
  title: string;
  description?: string;
  greeting?: string;
  suggestions: string[];
  /** A chat takes a `message`. Any other flow is a form. */
  chat: boolean;
  /** Those that this caller may set. */
  fields: Field[];
  role: 'owner' | 'visitor';
  /** The scripted demo model answers. */
  demo: boolean;
  /** The largest request, with its files in base64. */
  maxBodyBytes: number;
}

export type Upload = { name: string; mediaType: string; base64: string };

/** `POST /run`. A file field's value in `inputs` is an `Upload` too. */
export interface RunBody {
  inputs?: JsonObject;
  message?: string;
  files?: Upload[];
  /** Left out, a message starts a new conversation. */
  conversationId?: string;
  userId?: string;
}

export type ServedStatus = 'running' | 'succeeded' | 'failed' | 'cancelled' | 'waiting' | 'interrupted';

/** All that a visitor learns of an approval, or of anything else that the owner must answer. */
export type PendingApproval = { id: string; type: 'approval' };

export type ServedWaiting = Omit<Extract<Waiting, { type: 'question' }>, 'span'> | Waiting | PendingApproval;

/** A question that was answered. */
export type Exchange = { question: string; answer: Json };

/** From `POST /run`, `GET /runs/ID`, `POST /runs/ID/answers` with `{ answers }`, and `POST /runs/ID/stop`. */
export interface ServedResult {
  runId: string;
  status: ServedStatus;
  /** Its files carry `base64`. */
  output: JsonObject;
  /** The output as one chat message, once a turn has succeeded. */
  answer?: string;
  /** What was streamed of the answer, if the run then stopped, failed or came to wait. */
  draft?: string;
  sources?: Source[];
  error: (Failure & { nodeId?: string | null }) | null;
  usage: Usage | null;
  conversationId: string | null;
  waiting: ServedWaiting[];
  /** The bytes of a file in an answer are at `GET /runs/ID/files/FILE_ID`. */
  exchanges?: Exchange[];
}

/** The body of a refusal, for which nothing ran. `field` names the part of the request that is at fault. */
export interface Refused {
  error: Failure & { field?: string };
}

/**
 * The server-sent events of `/run` and `/runs/ID/answers`: `event` is the type, and `data` all of this as JSON.
 * Leaving the stream stops the run, unless that carried answers or an `Idempotency-Key`.
 */
export type StreamEvent =
  | { type: 'start'; runId: string; conversationId: string | null }
  /** Adds to the answer so far, or replaces it. */
  | { type: 'text'; text: string; append: boolean }
  | ({ type: 'result' } & ServedResult);

/** `GET /conversations` gives `{ conversations }`, the latest first. */
export interface ConversationSummary {
  id: string;
  /** The start of its first message. */
  title: string;
  updatedAt: number;
}

/** `GET /conversations/ID` gives `{ id, turns }`, and `DELETE` forgets it. A turn's run has its output and what it waits for. */
export interface ServedTurn {
  runId: string;
  message: string;
  /** The attachments. Their bytes, and those of files in answers, are at `GET /conversations/ID/files/FILE_ID`. */
  files?: FileValue[];
  exchanges?: Exchange[];
  status: ServedStatus;
  answer: string | null;
  draft?: string;
  sources?: Source[];
}

/** `GET /waiting` gives the owner `{ waiting }`, the oldest first: approvals, and MCP servers' questions in visitors' runs. */
export type WaitingForOwner = Waiting & {
  runId: string;
  conversationId: string | null;
  userId: string | null;
  /** The run's message, if it has one. */
  message?: string;
  since: number;
};
