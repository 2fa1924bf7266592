import { historyOf } from '../../core/agent/conversation.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { defaultUser, givenUser, userField } from '../../core/engine/state.ts';
import { FlowError } from '../../core/failure.ts';
import { bindFields, fieldFindings, withDefaults } from '../../core/flow/fields.ts';
import type { Slot } from '../../core/flow/json-schema.ts';
import { input } from '../input/node.ts';
import { errors } from './errors.ts';

const message: Slot = { name: 'message', type: 'text' };
const userId: Slot = { name: userField, type: 'text' };
const session: Slot[] = [
  { name: 'sessionId', type: 'text' },
  { name: 'timestamp', type: 'datetime' },
  { name: 'conversationHistory', type: 'array' },
];
// A field may be named userId, and then sets it.
const reserved = ['message', 'body', ...session.map(({ name }) => name)];

export const chatTrigger = defineKind({
  kind: 'chat-trigger',
  config: input.config,
  trigger: { by: 'chat', fields: ({ fields }) => fields },
  outputs({ config: { fields } }) {
    const body = [message, ...fields, ...(fields.some(({ name }) => name === userId.name) ? [] : [userId])];
    return [...body, ...session, { name: 'body', type: 'object', fields: body }];
  },
  problems: ({ config, node }) => fieldFindings(config.fields, node.name, reserved),
  run({ config, start: { inputs, defaults, chat }, plan }) {
    if (!chat) throw new FlowError(errors.noMessage());
    const { id } = chat.conversation;
    const userId = givenUser(inputs, chat.conversation) ?? defaultUser;
    const fields = withDefaults(config.fields, defaults);
    const body = { message: chat.message, userId, ...bindFields(fields, inputs, plan.flow.name) };
    return { ...body, sessionId: id, timestamp: chat.time, conversationHistory: historyOf(chat.conversation), body };
  },
});
