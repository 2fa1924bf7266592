import { feed, type Draft } from '../engine/drafts.ts';
import type { ModelReply, ModelRequest, Progress } from '../engine/host.ts';
import type { NodeContext } from '../engine/kind.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, toFailure, type Failure } from '../failure.ts';
import type { ToolBlock } from '../flow/types.ts';
import { isObject, tryParseJson, type Json, canonical } from '../json.ts';
import { askForRepair, describeSchema, readStructured } from './conform.ts';
import { interrupted, notBegun, type Handoff } from './conversation.ts';
import { errors } from './errors.ts';
import { describeSpeaker, handBack, Transfer, type Dialogue } from './handoff.ts';
import { estimateMessages, estimateTokens, noteFileTokens } from './history.ts';
import type { Message, ToolCall, ToolMessage, ToolSpec, Usage } from './message.ts';
import { answerCall, clipResult, refuseCall, spanOfCall, type Answered, type Outcome, type Tool } from './tool-call.ts';

export type StopReason =
  'answered' | 'max_iterations' | 'repeated_calls' | 'token_budget' | 'max_tokens' | 'handed_back';

export interface LoopSettings {
  request: Omit<ModelRequest, 'messages' | 'tools'>;
  /** What came before this turn. */
  history: Message[];
  /** Its messages may be any history that a model can continue. The loop adds to them. */
  dialogue: Dialogue;
  /** Unset for a plain model call, which makes more than one request only to have its answer repaired. */
  agent?: {
    tools: ReadonlyMap<string, Tool>;
    maxIterations: number;
    tokenBudget?: number;
    parallelTools: boolean;
    toolResultChars: number;
  };
}

export type LoopResult = {
  response: string;
  reasoning: string;
  usage: Usage | null;
  stopReason: StopReason;
  data?: Json;
  iterations: number;
  toolCalls: { name: string; arguments: Json; result: string }[];
};

/** A call of one reply, with the message that holds its result. */
type Pending = Answered & { call: ToolCall; place: number; notice: ToolMessage };

const maxRepairs = 2;
const answerNow = 'This is your last step. Do not call any more tools: answer now with what you have.';

/** The ReAct loop: ask the model, run its calls, append their results, and repeat until it answers. */
export class AgentLoop {
  private readonly limit: number;
  private readonly tools: ReadonlyMap<string, Tool>;
  private readonly draft: Draft | undefined;
  private readonly stream: ((progress: Progress) => void) | undefined;
  /** The agent that handed this one the conversation, and how many handoffs led here. */
  private readonly handedBy: Transfer['from'] | undefined;
  private readonly level: number;
  private readonly watch = new RepeatWatch();
  private readonly toolCalls: LoopResult['toolCalls'] = [];
  private readonly reasonings: string[] = [];
  private iterations = 0;
  private repairs = 0;

  constructor(
    private readonly context: NodeContext,
    private readonly settings: LoopSettings,
  ) {
    this.limit = settings.agent?.maxIterations ?? maxRepairs + 1;
    this.tools = settings.agent?.tools ?? new Map<string, Tool>();
    this.draft = context.draft();
    this.stream = this.draft && feed(this.draft);
    this.handedBy = context.call?.transfer?.from;
    this.level = this.handedBy ? this.handedBy.level + 1 : 0;
    context.span.budget = settings.agent?.tokenBudget || Infinity;
  }

  async run(): Promise<LoopResult> {
    const { span: parent, plan } = this.context;
    const standing = this.settings.dialogue.handoffs[this.level];
    const outcome = standing && (await this.goStraight(standing));
    if (outcome) return this.adopt(outcome, parent);
    while (!this.overBudget()) {
      const name = String(++this.iterations);
      if (this.settings.agent)
        parent.emit({ type: 'progress', unit: 'iterations', done: this.iterations, total: this.limit });
      const span = parent.child(name, { role: 'iteration', name, flowId: plan.flow.id });
      try {
        const reply = await this.ask(span);
        const { calls } = reply.message;
        const result = await (calls?.length ? this.act(reply, calls, span) : this.conclude(reply, span));
        span.end({ status: 'succeeded' });
        if (result) return result;
      } catch (error) {
        span.end({ status: 'failed', error: toFailure(error) });
        throw error;
      }
    }
    return this.stop('token_budget', this.context.span.budget);
  }

  private async ask(span: Span): Promise<ModelReply> {
    const { request: base, history, dialogue } = this.settings;
    const tools = [...this.tools.values()].map(({ spec }) => dialogue.files.describe(spec));
    if (this.handedBy) tools.push(handBack);
    // In the system prompt, because some providers refuse a user's message right after a tool's result.
    const lastCall = tools.length > 0 && this.iterations === this.limit && this.describeLastStep(tools);
    const system = [base.system, base.outputSchema && describeSchema(base.outputSchema), lastCall]
      .filter(Boolean)
      .join('\n\n');
    const request = { ...base, system, tools, messages: [...history, ...dialogue.messages] };
    const reply = await this.context.retry(span, () => {
      this.stream?.({ type: 'reset' });
      return span.perform('model', request, this.stream, { speaker: this.context.node.name });
    });
    if (reply.fileTokens) noteFileTokens(dialogue.messages, reply.fileTokens);
    const estimate = (): number =>
      estimateTokens(system + JSON.stringify(tools)) + estimateMessages([...request.messages, reply.message]);
    span.spend(reply.usage, reply.usage?.total_tokens ?? estimate());
    if (reply.message.reasoning) this.reasonings.push(reply.message.reasoning);
    return reply;
  }

  private describeLastStep(tools: ToolSpec[]): string {
    const ending = tools.filter((spec) => this.wayOf(spec) !== 'model').map(({ name }) => name);
    if (ending.length === 0) return answerNow;
    return `This is your last step. Answer now with what you have, or call one of these tools: ${ending.join(', ')}.`;
  }

  private async act({ message }: ModelReply, calls: ToolCall[], span: Span): Promise<LoopResult | undefined> {
    // The first call that can end the turn leads. It needs no further request, so it may come in the last iteration.
    const leader = calls.find((call) => this.wayOf(call) !== 'model');
    if (this.iterations === this.limit && !leader) return this.stop('max_iterations', this.limit);
    if (this.watch.isStuck(calls)) return this.stop('repeated_calls', 0);
    if (this.overBudget()) return this.stop('token_budget', this.context.span.budget);

    const { dialogue, agent } = this.settings;
    const { parallelTools = true, toolResultChars = Infinity } = agent ?? {};
    // Every call has a result from the start, so that providers accept the history wherever the turn is stopped.
    const round = calls.map((call, place): Pending => {
      const notice: ToolMessage = { role: 'tool', callId: call.id, name: call.name, content: notBegun };
      return { call, place, notice, told: notBegun };
    });
    dialogue.messages.push(message, ...round.map(({ notice }) => notice));
    const answer = async (pending: Pending): Promise<void> => {
      Object.assign(pending, await this.runCall(pending, leader, span));
      pending.notice.content = clipResult(pending.told, toolResultChars);
      if (pending.files) pending.notice.files = pending.files;
    };
    // The conversation changes hands last, so that whoever gets it sees the other calls' results.
    const transfer = leader && this.wayOf(leader) !== 'answer' ? round[calls.indexOf(leader)] : undefined;
    const others = transfer ? round.filter((pending) => pending !== transfer) : round;
    if (parallelTools) await Promise.all(others.map(answer));
    else for (const pending of others) await answer(pending);
    const outcome = transfer ? await this.transfer(transfer, span) : leader && this.directAnswer(round);

    this.watch.record(
      calls,
      round.map(({ told }) => told),
    );
    for (const { call, told } of round)
      this.toolCalls.push({ name: call.name, arguments: tryParseJson(call.arguments) ?? call.arguments, result: told });
    if (outcome) return this.adopt(outcome, span);
    return this.iterations === this.limit ? this.stop('max_iterations', this.limit) : undefined;
  }

  private wayOf({ name }: Pick<ToolCall, 'name'>): NonNullable<ToolBlock['result']> | 'back' {
    if (this.handedBy && name === handBack.name) return 'back';
    return this.tools.get(name)?.node.node.tool?.result ?? 'model';
  }

  private runCall(
    { call, place, notice }: Pending,
    leader: ToolCall | undefined,
    span: Span,
  ): Answered | Promise<Answered> {
    const { context, tools, draft } = this;
    if (leader && ['handoff', 'back'].includes(this.wayOf(call)))
      return refuseCall(context, call, span, `${place}-${call.name}`, errors.secondTransfer({ tool: leader.name }));
    const onBegin = (): void => void (notice.content = interrupted);
    return answerCall(
      context,
      { tools, files: this.settings.dialogue.files },
      call,
      span,
      place,
      call === leader ? { draft, onBegin } : { onBegin },
    );
  }

  private directAnswer(round: Pending[]): Outcome | undefined {
    const [first, ...others] = round.filter(({ call, outcome }) => outcome && this.wayOf(call) === 'answer');
    for (const { call } of others) this.warn(errors.secondAnswer({ tool: call.name }));
    if (first?.outcome) this.settings.dialogue.messages.push({ role: 'assistant', content: first.outcome.response });
    return first?.outcome;
  }

  /** Hands the conversation on or back. Gives nothing if this agent has it afterwards. */
  private async transfer(pending: Pending, span: Span): Promise<Outcome | undefined> {
    const { call, place, notice } = pending;
    if (this.handedBy && this.wayOf(call) === 'back') {
      pending.told = notice.content = describeSpeaker(this.handedBy.name);
      spanOfCall(this.context, call, span, `${place}-${call.name}`).end({ status: 'succeeded', output: pending.told });
      return { response: '', stopReason: 'handed_back' };
    }
    const { told, outcome } = await this.handOff(call, span, place, notice);
    if (!outcome) notice.content = told;
    pending.told = outcome?.stopReason === 'handed_back' ? describeSpeaker(this.context.node.name) : told;
    return outcome?.stopReason === 'handed_back' ? undefined : outcome;
  }

  private async handOff(call: ToolCall, span: Span, place: number, notice?: ToolMessage): Promise<Answered> {
    const { context, tools, draft, level } = this;
    const { dialogue } = this.settings;
    const transfer = new Transfer(dialogue, { name: context.node.name, level }, notice);
    const answered = await answerCall(context, { tools, files: dialogue.files }, call, span, place, {
      draft,
      transfer,
    });
    const { outcome } = answered;
    const node = tools.get(call.name)?.node.node;
    if (!outcome || outcome.stopReason === 'handed_back') dialogue.handoffs.length = level;
    else if (node && !transfer.taken) {
      // The agent did not run, because its answer was edited in a fork.
      const given = tryParseJson(call.arguments);
      transfer.take({ node, inputs: {}, call: { arguments: isObject(given) ? given : {} } });
      dialogue.messages.push({ role: 'assistant', content: outcome.response });
    }
    return answered;
  }

  /** Gives the turn to the agent that an earlier one left the conversation with. */
  private async goStraight({ nodeId, name: agent, arguments: given }: Handoff): Promise<Outcome | undefined> {
    const tool = [...this.tools.values()].find(({ node }) => node.node.id === nodeId);
    if (!tool || this.wayOf(tool.spec) !== 'handoff') {
      this.settings.dialogue.handoffs.length = this.level;
      this.warn(errors.speakerGone({ agent }));
      return undefined;
    }
    const call = { id: nodeId, name: tool.spec.name, arguments: JSON.stringify(given) };
    const { told, outcome } = await this.handOff(call, this.context.span, 0);
    if (!outcome && !this.overBudget()) this.warn(errors.speakerUnfit({ agent, cause: told }));
    return outcome?.stopReason === 'handed_back' ? undefined : outcome;
  }

  /** Ends with what a tool gave. The model is not asked again, so an answer that does not fit cannot be repaired. */
  private async adopt({ response, stopReason }: Outcome, span: Span): Promise<LoopResult> {
    const { outputSchema } = this.settings.request;
    const result = this.result(stopReason, response);
    if (!outputSchema || stopReason === 'handed_back') return result;
    const { value, faults } = await readStructured(response, outputSchema, span);
    if (faults) throw new FlowError(errors.notStructured({ faults }));
    return { ...result, data: value };
  }

  private async conclude({ message, finish }: ModelReply, span: Span): Promise<LoopResult | undefined> {
    const { request } = this.settings;
    const { messages } = this.settings.dialogue;
    const { outputSchema, maxTokens } = request;
    if (finish === 'length') {
      if (maxTokens === undefined) throw new FlowError(errors.cutAnswer());
      return this.stop('max_tokens', maxTokens, message.content);
    }
    if (message.content) messages.push(message);
    if (!outputSchema) return this.result('answered', message.content);
    const { value, faults } = await readStructured(message.content, outputSchema, span);
    if (!faults) return { ...this.result('answered', message.content), data: value };
    if (this.repairs++ === maxRepairs || this.iterations === this.limit)
      throw new FlowError(errors.notStructured({ faults }));
    messages.push({ role: 'user', content: askForRepair(faults) });
    return undefined;
  }

  /** Under a caller's spent budget it fails instead, so that nothing downstream takes the notice for an answer. */
  private overBudget(): boolean {
    const spent = this.context.span.overspent();
    if (spent && spent !== this.context.span) throw new FlowError(errors.budgetSpent({ limit: spent.budget }));
    return spent !== undefined;
  }

  private stop(reason: Exclude<StopReason, 'answered' | 'handed_back'>, limit: number, partial?: string): LoopResult {
    const { request, dialogue } = this.settings;
    const warning: Failure = errors[reason]({ limit });
    if (request.outputSchema) throw new FlowError(warning);
    this.warn(warning);
    const response = partial ?? warning.message;
    if (response) dialogue.messages.push({ role: 'assistant', content: response });
    return this.result(reason, response);
  }

  private warn(warning: Failure): void {
    this.context.span.emit({ type: 'warning', warning });
  }

  private result(stopReason: StopReason, response: string): LoopResult {
    const { iterations, toolCalls, context } = this;
    const reasoning = this.reasonings.join('\n\n');
    return { response, reasoning, usage: context.span.usage, stopReason, iterations, toolCalls };
  }
}

/** Notices a model that goes round in circles. A call whose result changes, such as a poll, is not a repeat. */
class RepeatWatch {
  private calls = '';
  private results = '';
  private streak = 0;

  /** Whether these calls would be a third identical round after two identical results. */
  isStuck(calls: readonly ToolCall[]): boolean {
    return this.streak >= 2 && fingerprints(calls).sort().join() === this.calls;
  }

  record(calls: readonly ToolCall[], results: readonly string[]): void {
    const prints = fingerprints(calls);
    const round = JSON.stringify(prints.map((print, index) => print + results[index]).sort());
    this.streak = round === this.results ? this.streak + 1 : 1;
    this.results = round;
    this.calls = prints.sort().join();
  }
}

function fingerprints(calls: readonly ToolCall[]): string[] {
  return calls.map((call) => canonical([call.name, tryParseJson(call.arguments) ?? call.arguments]));
}
