import type { ComponentType, ReactNode } from 'react';
import type { Failure } from '../core/failure.ts';
import type { FileStore, FileValue } from '../core/files/file.ts';
import type { JsonObject } from '../core/json.ts';
import type {
  AppDescription,
  ConversationSummary,
  ServedResult,
  ServedTurn,
  StreamEvent,
} from '../runtime/app/wire.ts';

export interface Sending {
  inputs: JsonObject;
  message?: string;
  files?: FileValue[];
  /** Left out, a message starts a new conversation. */
  conversationId?: string;
}

export interface Listener {
  onEvent: (event: Exclude<StreamEvent, { type: 'result' }>) => void;
  signal: AbortSignal;
}

/** Where the flow runs: on a server, or in this browser. The page is the same for both. */
export interface Backend {
  app: Pick<AppDescription, 'id' | 'title' | 'description' | 'greeting' | 'suggestions' | 'chat' | 'fields'>;
  /** Holds the bytes of the files in what is sent, and in results. */
  files: FileStore;
  /** Rejects if nothing ran, and gives undefined if the user backed out of a question before the run. */
  run(sending: Sending, listener: Listener): Promise<ServedResult | undefined>;
  answer(runId: string, answers: JsonObject, listener: Listener): Promise<ServedResult | undefined>;
  result(runId: string): Promise<ServedResult>;
  /** Stops a run, or gives up one that waits. */
  stop(runId: string): Promise<ServedResult>;
  conversations(): Promise<ConversationSummary[]>;
  turns(conversationId: string): Promise<ServedTurn[]>;
  forget(conversationId: string): Promise<void>;
  /** Its own part of the header. */
  Tools: ComponentType;
  /** Shows a failure with the way to put it right, where that is in the user's hands. */
  FailureNotice?: (props: { failure: Failure }) => ReactNode;
}
