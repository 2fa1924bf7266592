import * as z from 'zod/mini';
import { isApproval } from '../adapters/host/options.ts';
import { declined } from '../core/engine/host.ts';
import { inputNames, triggerInputs } from '../core/engine/start.ts';
import { userField } from '../core/engine/state.ts';
import type { Waiting } from '../core/engine/waiting.ts';
import { takeFiles } from '../core/files/carry.ts';
import { takesFiles, type FileStore, type FileValue } from '../core/files/file.ts';
import { bindField } from '../core/flow/fields.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Field } from '../core/flow/types.ts';
import { isObject, own, toText, type Json, type JsonObject } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import { publicFields } from '../runtime/app.ts';
import type { RunBody } from '../runtime/app/wire.ts';
import { errors as checkpointErrors } from '../runtime/waiting/errors.ts';
import { errors } from './errors.ts';
import { blame, parseRequest, Refusal } from './refusal.ts';

/** A request to run the flow, checked. */
export interface Order {
  inputs: JsonObject;
  message?: string;
  files?: FileValue[];
  conversationId?: string;
  userId?: string;
}

const name = z.nullish(z.string().check(z.minLength(1), z.maxLength(256)));
const object = z.custom<JsonObject>(isObject);
const runBody = z.strictObject({
  inputs: z.nullish(object),
  message: z.nullish(z.string()),
  files: z.nullish(z.array(z.unknown()).check(z.maxLength(limits.messageFiles))),
  conversationId: name,
  userId: name,
} satisfies Record<keyof RunBody, unknown>);

/** Refuses all that the flow's trigger would, so that a bad request spends nothing. Its files go to `store`. */
export async function readOrder(
  plan: Plan,
  body: unknown,
  visitor: string | undefined,
  store: FileStore,
): Promise<Order> {
  const parts = parseRequest(runBody, body);
  const isChat = plan.startedBy === 'chat';
  const hasFiles = Boolean(parts.files?.length);
  const [given, message, conversationId] = [
    parts.inputs ?? {},
    parts.message ?? (isChat && hasFiles ? '' : undefined),
    parts.conversationId ?? undefined,
  ];
  if (isChat && (message === undefined || !(message.trim() || hasFiles)))
    throw new Refusal(400, errors.noMessage(), 'message');
  const place = message === undefined && (hasFiles ? 'files' : conversationId && 'conversationId');
  if (place) throw new Refusal(400, errors.needsMessage({ place }), place);

  const named = isChat ? toText(own(given, userField) ?? '') || undefined : undefined;
  if (visitor !== undefined && (parts.userId ?? named))
    throw new Refusal(403, errors.notPublic({ name: userField }), userField);
  if (parts.userId && named && named !== parts.userId)
    throw new Refusal(400, errors.twice({ name: userField }), userField);
  const userId = visitor ?? parts.userId ?? named;

  // A private name is refused like an unknown one, so that a visitor learns neither.
  const isClosed = (each: string): boolean =>
    visitor !== undefined && !publicFields(plan).some((field) => field.name === each);
  const closed = Object.keys(given).find(isClosed);
  if (closed !== undefined) throw new Refusal(403, errors.notPublic({ name: closed }), closed);

  const files = hasFiles
    ? ((await takeFiles(store, parts.files).catch((error) => blame('files', error))) as FileValue[])
    : undefined;
  let filled: JsonObject = {};
  try {
    triggerInputs(plan, given, undefined);
  } catch (error) {
    blame(Object.keys(given).find((each) => !inputNames(plan).has(each)) ?? 'inputs', error);
  }
  try {
    // Without a Chat trigger, the message and its files fill fields.
    filled = triggerInputs(plan, {}, message, files);
  } catch (error) {
    blame(hasFiles ? 'files' : 'message', error);
  }
  const twice = Object.keys(filled).find((each) => Object.hasOwn(given, each));
  if (twice !== undefined) throw new Refusal(400, errors.twice({ name: twice }), twice);
  if (Object.keys(filled).some(isClosed)) throw new Refusal(403, errors.notPublic({ name: 'message' }), 'message');
  const inputs = isChat && userId !== undefined ? { ...given, [userField]: userId } : given;
  const taken = await checkFields(plan.fields, inputs, plan.flow.name, store, filled);
  return { inputs: { ...inputs, ...taken }, message, files, conversationId, userId };
}

/** Gives the values of the file fields, now that their bytes are stored. */
async function checkFields(
  fields: readonly Field[],
  values: JsonObject,
  owner: string,
  store: FileStore,
  filled: JsonObject = {},
): Promise<JsonObject> {
  const taken: [string, Json][] = [];
  for (const field of fields) {
    try {
      let value = own(values, field.name);
      if (takesFiles(field) && value !== undefined)
        taken.push([field.name, (value = await takeFiles(store, value, field.name))]);
      bindField(field, value ?? own(filled, field.name), owner);
    } catch (error) {
      blame(field.name, error);
    }
  }
  return Object.fromEntries(taken);
}

export function answersIn(body: unknown): JsonObject {
  const { answers } = parseRequest(z.strictObject({ answers: object }), body);
  if (Object.keys(answers).length === 0) throw new Refusal(400, errors.noAnswers(), 'answers');
  return answers;
}

/** An answer that fits what waits, so that a slip does not use up the one claim. */
export async function readAnswer(waiting: Waiting, answer: Json, store: FileStore): Promise<Json> {
  if (waiting.type === 'approval') {
    if (!isApproval(answer)) throw new Refusal(400, checkpointErrors.notApproval(), waiting.id);
    return answer;
  }
  if (waiting.from && answer === declined) return answer;
  if (!isObject(answer)) throw new Refusal(400, errors.badPart({ place: waiting.id }), waiting.id);
  const place = Object.keys(answer).find((key) => !waiting.fields.some((field) => field.name === key));
  if (place !== undefined) throw new Refusal(400, errors.unknownPart({ place }), place);
  return { ...answer, ...(await checkFields(waiting.fields, answer, waiting.question.slice(0, 80), store)) };
}
