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

export type UserMessage = { role: 'user'; content: string };

export type AssistantMessage = {
  role: 'assistant';
  content: string;
  reasoning?: string;
  calls?: ToolCall[];
  /** Signatures and the like. Only the model adapter reads `data`, and returns it only to the same `origin`. */
  provider?: { origin: string; data: Json };
};

export type ToolMessage = { role: 'tool'; callId: string; name: string; content: string };

export type Message = UserMessage | AssistantMessage | ToolMessage;

/** A tool as the model sees it. */
export type ToolSpec = {
  name: string;
  description: string;
  parameters: JsonObject;
  /** What its MCP server says about all of its tools. An agent moves this into the system prompt. */
  instructions?: string;
};

export type Usage = { prompt_tokens: number; completion_tokens: number; total_tokens: number };
