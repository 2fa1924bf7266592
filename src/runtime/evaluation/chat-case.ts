// What a case holds of a chat besides its message: the attachments, the turns before it, and the user.
import * as z from 'zod/mini';
import { activeNodes } from '../../adapters/host/needs.ts';
import type { Conversation, Turn } from '../../core/agent/conversation.ts';
import type { Message } from '../../core/agent/message.ts';
import { defaultUser, givenUser, userField } from '../../core/engine/state.ts';
import type { Failure } from '../../core/failure.ts';
import { isFile, type FileValue } from '../../core/files/file.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';
import { jsonObject } from '../../core/flow/shape.ts';
import { excerpt, isObject, own, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import type { Start } from '../recording/entry.ts';
import { digestOf } from './answers.ts';
import { errors } from './errors.ts';

export const turnsColumn = 'earlier_turns';
export const filesColumn = 'files';

/** What a case's run starts with, or why it cannot be run. */
export type CaseStart = (Start & { error?: undefined }) | { error: Failure };

const fileList = z.array(z.custom<FileValue>(isFile));
const handoff = z.object({ nodeId: z.string(), name: z.string(), arguments: jsonObject });
const said = z.custom<Message>((value) => isObject(value) && typeof value.content === 'string');
const turnList = z.array(
  z.strictObject({
    message: z.string(),
    answer: z._default(z.nullable(z.string()), null),
    files: z.optional(fileList),
    memory: z._default(z.record(z.string(), z.array(said)), {}),
    state: z.optional(jsonObject),
    handoffs: z.optional(z.record(z.string(), z.array(handoff))),
  }),
);

/** Whether a column is read here. A field of the same name takes it instead. */
export function isChatColumn({ startedBy, fields }: Plan, column: string): boolean {
  const applies = column === turnsColumn || (column === filesColumn && startedBy === 'chat');
  return applies && !fields.some(({ name }) => name === column);
}

/** Undefined unless the cell is a list of turns, or its JSON text. */
export function readTurns(cell: Json): Turn[] | undefined {
  return turnList.safeParse(typeof cell === 'string' ? tryParseJson(cell) : cell).data;
}

/** The cell for a conversation so far. The state that it began with goes into its first turn. */
export function turnsCell({ state, turns }: Conversation): Turn[] {
  if (!state) return turns;
  const [first = { message: '', answer: null, memory: {} }, ...rest]: Turn[] = turns;
  return [{ ...first, state: { ...state, ...first.state } }, ...rest];
}

/** A case that names no user has the editor's. Its state is its own, so it shares no memory with anyone. */
export function withUser(start: Start, program: Program): Start {
  const { startedBy, fields } = program.main;
  if (startedBy !== 'chat' || givenUser(start.inputs ?? {}, start.conversation)) return start;
  if (!activeNodes(program).some((node) => resourcesOf(node).stateScope === 'user')) return start;
  const user = fields.find(({ name }) => name === userField)?.default || defaultUser;
  return { ...start, inputs: { ...start.inputs, [userField]: user } };
}

export function withChat(start: Start, row: JsonObject, plan: Plan): CaseStart {
  const cellIn = (column: string): Json | undefined => {
    const cell = own(row, column) ?? '';
    return cell !== '' && isChatColumn(plan, column) ? cell : undefined;
  };
  const [attached, earlier] = [cellIn(filesColumn), cellIn(turnsColumn)];
  if (attached !== undefined) {
    const { data: files } = fileList.safeParse([attached].flat());
    if (!files) return { error: errors.notFiles({ column: filesColumn, value: excerpt(attached) }) };
    start = { ...start, files };
  }
  if (earlier === undefined) return start;
  const turns = readTurns(earlier);
  if (!turns)
    return { error: errors.notTurns({ column: turnsColumn, example: '[{"message": "Hi", "answer": "Hello"}]' }) };
  // Without a Chat trigger, a flow takes its message in its first text field.
  const field = plan.fields.find(({ type }) => type === 'text');
  const message = start.message ?? toText(field && (own(start.inputs ?? {}, field.name) ?? field.default));
  // The id is the same each time, or a request that holds it could never be reused. A longer one would pass for a secret.
  return { ...start, message, conversation: { id: digestOf([turns, message]).slice(0, 12), turns } };
}
