import type { FileValue } from '../files/file.ts';
import type { Json, JsonObject } from '../json.ts';

export type ToolCall = {
  /** Never empty. */
  id: string;
  name: string;
  /** As the model wrote them; `{}` when it wrote none. */
  arguments: string;
  /** The reply ended inside this call, so it must not run. */
  cut?: boolean;
};

/** `fileTokens` is what the files took of the first request that held them. */
export type Attached = { files?: FileValue[]; fileTokens?: number };

export type UserMessage = { role: 'user'; content: string } & Attached;

export type AssistantMessage = {
  role: 'assistant';
  content: string;
  reasoning?: string;
  calls?: ToolCall[];
  /** Signatures and the like. Only the model adapter reads `data`, and returns it only to the same `origin`. */
  provider?: { origin: string; data: Json };
};

export type ToolMessage = { role: 'tool'; callId: string; name: string; content: string } & Attached;

export type Message = UserMessage | AssistantMessage | ToolMessage;

export function hasFiles(messages: readonly Message[]): boolean {
  return messages.some((message) => message.role !== 'assistant' && message.files?.length);
}

/** A tool as the model sees it. */
export type ToolSpec = {
  name: string;
  description: string;
  parameters: JsonObject;
  /** What its MCP server says about all of its tools. An agent moves this into the system prompt. */
  instructions?: string;
};

export type Usage = {
  /** All input, including what was read from the provider's cache or written to it. */
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens: number;
  /** Parts of `prompt_tokens` that have prices of their own. Each is unset when there were none. */
  cache_read_tokens?: number;
  cache_write_tokens?: number;
  /** The part of `cache_write_tokens` that is kept for an hour, which costs more. */
  cache_write_1h_tokens?: number;
};

export function addUsage(sum: Usage | null, more: Usage): Usage {
  const result = { ...more };
  if (sum) for (const key of Object.keys(sum) as (keyof Usage)[]) result[key] = (sum[key] ?? 0) + (more[key] ?? 0);
  return result;
}
