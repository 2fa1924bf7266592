import type { Conversation, Turn } from '../agent/conversation.ts';
import { FlowError } from '../failure.ts';
import type { Plan } from '../flow/plan.ts';
import { own, toText, type Json, type JsonObject } from '../json.ts';
import { errors } from './errors.ts';
import type { Effect, Host } from './host.ts';

export const stateScopes = ['conversation', 'user', 'flow'] as const;
export type StateScope = (typeof stateScopes)[number];

/** With a `value` it writes, and null deletes. Without one it reads: the `key`, or else all of the scope. */
export type StateRequest = {
  scope: StateScope;
  /** Filled in by the run, so that no node can choose it. */
  user?: string;
  key?: string;
  value?: Json;
};

/** The values that are set, in the order of their keys: a prompt made from them is then the same from any store. */
export function stateObject(entries: Iterable<[key: string, value: Json]>): JsonObject {
  const present = [...new Map(entries)].filter(([, value]) => value !== null);
  return Object.fromEntries(present.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What a conversation's turns have left, on top of what it began with. */
export function conversationState({ state, turns }: { state?: JsonObject; turns: Pick<Turn, 'state'>[] }): JsonObject {
  return stateObject([state, ...turns.map((turn) => turn.state)].flatMap((changes) => Object.entries(changes ?? {})));
}

/** The field of a chat that says who is talking. It can be given whether or not the trigger declares it. */
export const userField = 'userId';

/** What the Chat trigger calls a user who has no id. */
export const defaultUser = 'user';

/** A field's default does not count, or everyone who came without an id would share one memory. */
export function givenUser(inputs: JsonObject, conversation: Conversation | undefined): string | undefined {
  return [own(inputs, userField), conversation?.userId].map((each) => toText(each ?? '')).find((each) => each.trim());
}

/** One run's access to state. It keeps the conversation's itself, and asks the Host for the other scopes. */
export class RunState {
  /** What this turn has set in the conversation, with null for what it has deleted. */
  private readonly changes = new Map<string, Json>();
  private earlier: JsonObject | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly start: { inputs?: JsonObject; message?: string; conversation?: Conversation },
  ) {}

  around(host: Host): Host {
    const state: Effect<'state'> = async (request, context) => {
      if (request.scope === 'flow') return host.state(request, context);
      if (request.scope === 'user') return host.state({ ...request, user: this.user() }, context);
      if (request.value !== undefined && this.start.message === undefined)
        context.report({ type: 'warning', warning: errors.stateWithoutChat() });
      return { value: this.inConversation(request) };
    };
    return { ...host, state };
  }

  /** What the turn adds to its conversation. */
  ofTurn(): Pick<Turn, 'state'> {
    return this.changes.size > 0 ? { state: Object.fromEntries(this.changes) } : {};
  }

  /** Only a chat's field counts: another flow's fields may be a tool's arguments. */
  private user(): string {
    const { inputs = {}, conversation } = this.start;
    const user = givenUser(this.plan.startedBy === 'chat' ? inputs : {}, conversation);
    if (!user) throw new FlowError(errors.noUser());
    return user;
  }

  private inConversation({ key, value }: StateRequest): Json {
    const earlier = (this.earlier ??= conversationState(this.start.conversation ?? { turns: [] }));
    if (key === undefined) return stateObject([...Object.entries(earlier), ...this.changes]);
    if (value !== undefined) this.changes.set(key, value);
    return (this.changes.has(key) ? this.changes.get(key) : own(earlier, key)) ?? null;
  }
}
