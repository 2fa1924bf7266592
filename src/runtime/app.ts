import { userField } from '../core/engine/state.ts';
import type { FileValue } from '../core/files/file.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Field } from '../core/flow/types.ts';

/** All that the app page knows of a flow. It tells nothing of how the flow works. */
export interface AppInfo {
  id: string;
  title: string;
  greeting: string;
  suggestions: string[];
  /** It takes messages. Any other flow is a form. */
  chat: boolean;
  fields: Field[];
}

/** The fields that a visitor to a served flow may set. Who the visitor is, only the server says. */
export function publicFields({ fields, startedBy }: Plan): Field[] {
  return fields.filter((field) => field.public && !(startedBy === 'chat' && field.name === userField));
}

export function describeApp(plan: Plan, forVisitor = false): AppInfo {
  const { id, name, app = {} } = plan.flow;
  const fields = forVisitor ? publicFields(plan) : plan.fields;
  return {
    id,
    title: app.title?.trim() || name,
    greeting: app.greeting ?? '',
    suggestions: app.suggestions?.filter((text) => text.trim()) ?? [],
    chat: plan.startedBy === 'chat',
    // Two triggers may declare the same name, which is then one value.
    fields: fields.filter((field, index) => fields.findIndex((other) => other.name === field.name) === index),
  };
}

/** What a conversation is called, after its first message. */
export function titleOf({ message = '', files = [] }: { message?: string; files?: FileValue[] }): string {
  return Array.from(message.trim() || files.map(({ name }) => name).join(', '))
    .slice(0, 80)
    .join('');
}
