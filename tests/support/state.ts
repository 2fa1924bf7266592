import { chainOf, output } from './flows.ts';

export const chat = (fields: object[] = []) => ({ id: 'chat', kind: 'chat-trigger', config: { fields } });

export const state = (id: string, action: string, scope: string, inputs: object = {}) => ({
  id,
  kind: 'state',
  config: { action, scope },
  inputs,
});

/** Sets each message as a key, and gives all of the scope as it was before and after. */
export const notebook = (scope: string, fields: object[] = []) =>
  chainOf([
    chat(fields),
    state('before', 'get', scope),
    state('set', 'set', scope, { key: '{{chat.message}}', value: 'noted' }),
    state('after', 'get', scope),
    output({ before: '{{before.value}}', after: '{{after.value}}' }),
  ]);
