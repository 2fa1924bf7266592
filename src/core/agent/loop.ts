import type { ModelReply, ModelRequest, Progress } from '../engine/host.ts';
import type { NodeContext } from '../engine/kind.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, toFailure, type Failure } from '../failure.ts';
import { tryParseJson, type Json, canonical } from '../json.ts';
import { askForRepair, describeSchema, readStructured } from './conform.ts';
import { errors } from './errors.ts';
import { estimateMessages, estimateTokens } from './history.ts';
import type { Message, ToolCall, Usage } from './message.ts';
import { answerCall, clipResult, type Tool } from './tool-call.ts';

export type StopReason = 'answered' | 'max_iterations' | 'repeated_calls' | 'token_budget' | 'max_tokens';

export interface LoopSettings {
  request: Omit<ModelRequest, 'messages' | 'tools'>;
  /** What came before this turn. */
  history: Message[];
  /** This turn so far, which may be any history that a model can continue. The loop adds to it. */
  messages: Message[];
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

const maxRepairs = 2;
const answerNow = 'This is your last step. Do not call any more tools: answer now with what you have.';
const interrupted = 'Error: the call was interrupted. It may or may not have taken effect.';

/** The ReAct loop: ask the model, run its calls, append their results, and repeat until it answers. */
export class AgentLoop {
  private readonly limit: number;
  private readonly stream: ((progress: Progress) => void) | undefined;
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
    this.stream = context.stream();
    context.span.budget = settings.agent?.tokenBudget || Infinity;
  }

  async run(): Promise<LoopResult> {
    const { span: parent, plan } = this.context;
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
    const { request: base, history, messages, agent } = this.settings;
    const tools = [...(agent?.tools.values() ?? [])].map(({ spec }) => spec);
    // In the system prompt, because some providers refuse a user's message right after a tool's result.
    const lastCall = tools.length > 0 && this.iterations === this.limit && answerNow;
    const system = [base.system, base.outputSchema && describeSchema(base.outputSchema), lastCall]
      .filter(Boolean)
      .join('\n\n');
    const request = { ...base, system, tools, messages: [...history, ...messages] };
    const reply = await this.context.retry(span, () => {
      this.stream?.({ type: 'reset' });
      return span.perform('model', request, this.stream);
    });
    const estimate = (): number =>
      estimateTokens(system + JSON.stringify(tools)) + estimateMessages([...request.messages, reply.message]);
    span.spend(reply.usage, reply.usage?.total_tokens ?? estimate());
    if (reply.message.reasoning) this.reasonings.push(reply.message.reasoning);
    return reply;
  }

  private async act({ message }: ModelReply, calls: ToolCall[], span: Span): Promise<LoopResult | undefined> {
    if (this.iterations === this.limit) return this.stop('max_iterations', this.limit);
    if (this.watch.isStuck(calls)) return this.stop('repeated_calls', 0);
    if (this.overBudget()) return this.stop('token_budget', this.context.span.budget);

    const { messages, agent } = this.settings;
    const { tools = new Map<string, Tool>(), parallelTools = true, toolResultChars = Infinity } = agent ?? {};
    // Every call has a result from the start, so that providers accept the history wherever the turn is stopped.
    const first = messages.push(message);
    const resultOf = ({ id, name }: ToolCall, content: string): Message => ({
      role: 'tool',
      callId: id,
      name,
      content,
    });
    for (const call of calls) messages.push(resultOf(call, interrupted));
    const done: LoopResult['toolCalls'] = [];
    const answer = async (call: ToolCall, place: number): Promise<void> => {
      const result = await answerCall(this.context, tools, call, span, place);
      messages[first + place] = resultOf(call, clipResult(result, toolResultChars));
      done[place] = { name: call.name, arguments: tryParseJson(call.arguments) ?? call.arguments, result };
    };
    if (parallelTools) await Promise.all(calls.map(answer));
    else for (const [place, call] of calls.entries()) await answer(call, place);

    this.watch.record(
      calls,
      done.map(({ result }) => result),
    );
    for (const call of done) this.toolCalls.push(call);
    return undefined;
  }

  private async conclude({ message, finish }: ModelReply, span: Span): Promise<LoopResult | undefined> {
    const { messages, request } = this.settings;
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

  private stop(reason: Exclude<StopReason, 'answered'>, limit: number, partial?: string): LoopResult {
    const { request, messages } = this.settings;
    const warning: Failure = errors[reason]({ limit });
    if (request.outputSchema) throw new FlowError(warning);
    this.context.span.emit({ type: 'warning', warning });
    const response = partial ?? warning.message;
    if (response) messages.push({ role: 'assistant', content: response });
    return this.result(reason, response);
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
