import { defaultUser, userField } from '../../core/engine/state.ts';
import { takesFiles } from '../../core/files/file.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { Field } from '../../core/flow/types.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { currentProgram } from '../analysis.ts';
import { chatStoreOf } from './chat-state.ts';

/** The field that a message fills, in a flow without a Chat trigger. */
export function messageField({ startedBy, fields }: Plan): Field | undefined {
  return startedBy === 'chat' ? undefined : fields.find(({ type }) => type === 'text');
}

export function takesMessages(plan: Plan): boolean {
  return plan.startedBy === 'chat' || messageField(plan) !== undefined || plan.fields.some(takesFiles);
}

/** The trigger's fields that go along with a message. */
export function otherFields(plan: Plan): Field[] {
  const filled = messageField(plan);
  return plan.fields.filter(({ name }) => name !== filled?.name);
}

/** Who talks in the editor's chat while its userId field is not filled in. Nowhere else does a default count. */
export function editorUser({ fields }: Plan): string {
  return toText(fields.find(({ name }) => name === userField)?.default ?? '') || defaultUser;
}

/** What the user has given for those fields, without any that the flow no longer has. */
export function currentInputs(): JsonObject {
  const { main } = currentProgram();
  const names = new Set(otherFields(main).map(({ name }) => name));
  return Object.fromEntries(
    Object.entries(chatStoreOf(main.flow.id).getState().inputs).filter(([name]) => names.has(name)),
  );
}
