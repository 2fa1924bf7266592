import { historyOf } from '../../core/agent/conversation.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { defaultUser, givenUser, userField } from '../../core/engine/state.ts';
import { FlowError } from '../../core/failure.ts';
import { errors as fileErrors } from '../../core/files/errors.ts';
import { bindFields, defaultFiles, fieldFindings, withDefaults } from '../../core/flow/fields.ts';
import type { Slot } from '../../core/flow/json-schema.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { input } from '../input/node.ts';
import { errors } from './errors.ts';

const message: Slot = { name: 'message', type: 'text' };
const userId: Slot = { name: userField, type: 'text' };
const attachments: Slot = { name: 'files', type: 'files' };
const session: Slot[] = [
  { name: 'sessionId', type: 'text' },
  { name: 'timestamp', type: 'datetime' },
  { name: 'conversationHistory', type: 'array' },
];
// A field may be named userId, and then sets it. One named files takes the place of the attachments.
const reserved = ['message', 'body', ...session.map(({ name }) => name)];

export const chatTrigger = defineKind({
  kind: 'chat-trigger',
  config: input.config,
  trigger: { by: 'chat', fields: ({ fields }) => fields },
  outputs({ config: { fields } }) {
    const body = [message, ...fields, ...(fields.some(({ name }) => name === userId.name) ? [] : [userId])];
    const attached = fields.some(({ name }) => name === attachments.name) ? [] : [attachments];
    return [...body, ...attached, ...session, { name: 'body', type: 'object', fields: body }];
  },
  problems: ({ config, node }) => fieldFindings(config.fields, node.name, reserved),
  run({ config, start: { inputs, defaults, chat }, plan, node, span, files }) {
    if (!chat) throw new FlowError(errors.noMessage());
    if (chat.files.length > 0 && !readsFiles(plan, node.id))
      span.emit({ type: 'warning', warning: fileErrors.unread({ example: `{{${node.id}.files}}` }) });
    const { id } = chat.conversation;
    const userId = givenUser(inputs, chat.conversation) ?? defaultUser;
    files.admit(defaultFiles(config.fields));
    const fields = withDefaults(config.fields, defaults);
    const body = { message: chat.message, userId, ...bindFields(fields, inputs, plan.flow.name) };
    const conversationHistory = historyOf(chat.conversation);
    return { files: chat.files, ...body, sessionId: id, timestamp: chat.time, conversationHistory, body };
  },
});

function readsFiles(plan: Plan, id: string): boolean {
  return plan.nodes.some(({ references }) =>
    references.some(
      ({ reference }) => plan.nodeOf(reference)?.node.id === id && (reference.path[0] ?? 'files') === 'files',
    ),
  );
}
