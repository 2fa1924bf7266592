import * as z from 'zod/mini';
import { historyOf } from '../../core/agent/conversation.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { bindFields, defaultFiles, fieldFindings, fieldList, withDefaults } from '../../core/flow/fields.ts';

export const input = defineKind({
  kind: 'input',
  config: z.object({ fields: z._default(fieldList, []) }),
  trigger: { by: 'person', fields: ({ fields }) => fields },
  outputs: ({ config }) => config.fields,
  problems: ({ config, node }) => fieldFindings(config.fields, node.name),
  run({ config: { fields }, start: { inputs, defaults, chat }, plan, files }) {
    files.admit(defaultFiles(fields));
    const wantsHistory = chat && fields.some(({ name, type }) => name === 'conversationHistory' && type === 'array');
    const history = wantsHistory && { conversationHistory: inputs.conversationHistory ?? historyOf(chat.conversation) };
    return bindFields(withDefaults(fields, defaults), history ? { ...inputs, ...history } : inputs, plan.flow.name);
  },
});
