import {
  answerText,
  memoryOf,
  type Conversation,
  type Handoff,
  type Memory,
  filesOfConversation,
} from '../agent/conversation.ts';
import type { Message, Usage } from '../agent/message.ts';
import { cached } from '../cached.ts';
import { isFatal, toFailure, type Failure } from '../failure.ts';
import { takesFiles, type FileValue } from '../files/file.ts';
import { RunFiles } from '../files/run-files.ts';
import type { Plan, PlanNode } from '../flow/plan.ts';
import type { Program } from '../flow/program.ts';
import type { FlowNode } from '../flow/types.ts';
import { own, type Json, type JsonObject } from '../json.ts';
import { Redactions } from '../references/redactions.ts';
import { errors } from './errors.ts';
import { rootSpan, stepSpan, type RunEvent, type Status } from './events.ts';
import { Frame } from './frame.ts';
import { inRegion, type Host, type Region } from './host.ts';
import type { FlowStart } from './kind.ts';
import { Span } from './span.ts';
import { toJson, triggerInputs } from './start.ts';
import { RunState } from './state.ts';
import type { Waiting } from './waiting.ts';

export interface RunOptions {
  host: Host;
  inputs?: JsonObject;
  /** The fields' defaults as an earlier run had them, by name. */
  defaults?: JsonObject;
  /** Default: the machine's. */
  region?: Region;
  /** Makes the run a turn of a conversation: the given one, or a new one. */
  message?: string;
  /** Attached to the message. The Host must have their bytes, like those of the files in `inputs`. */
  files?: FileValue[];
  conversation?: Conversation;
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Outputs already known, by span key: of steps, tool calls or loop items, at any depth. Those do not run. */
  known?: ReadonlyMap<string, Json>;
  /** The ids of the only steps to run. The others are skipped unless their output is known. */
  only?: ReadonlySet<string>;
  /** The inputs and message come from a stored run, which lost a secret there. */
  startIsRedacted?: boolean;
}

export interface RunResult {
  status: Exclude<Status, 'skipped'>;
  output: JsonObject;
  /** `nodeId` is the step of the main flow in which the failure arose. */
  error: (Failure & { nodeId: string | null }) | null;
  usage: Usage | null;
  durationMs: number;
  nodes: Record<string, { status: Status; output: Json }>;
  /** The files in `output`, if it has any that the run really holds. */
  files?: FileValue[];
  /** With a message: the conversation with this turn added, however the turn ended. */
  conversation?: Conversation;
  /** With the status `waiting`: what people must answer. */
  waiting?: Waiting[];
  /** What to go on from then, as plain JSON. It comes from the run's recording, so the engine itself gives none. */
  checkpoint?: JsonObject;
}

/** Resolves however the run ends. Rejects only when it cannot start: the flow has problems, or an input is unknown. */
export async function runProgram(program: Program, options: RunOptions): Promise<RunResult> {
  program.assertRunnable();
  return new Run(program, options).execute();
}

/** `stop` is unset when its run ends: V8 keeps a Set's old tables for long, and would keep each whole run with them. */
type Stopper = { stop?: () => void };

const stopsBySignal = new WeakMap<AbortSignal, Set<Stopper>>();

/** All the runs that share a signal share one listener: Node warns of a leak at the eleventh. */
function stopsOf(signal: AbortSignal): Set<Stopper> {
  return cached(stopsBySignal, signal, () => {
    const stops = new Set<Stopper>();
    signal.addEventListener('abort', () => stops.forEach(({ stop }) => stop?.()), { once: true });
    return stops;
  });
}

/** What all the flows of one run share. */
export class Run {
  readonly frame: Frame;
  readonly files: RunFiles;
  /** How many calls under way re-enter a flow that they are inside. */
  recursions = 0;
  private readonly start: FlowStart;
  private readonly span: Span;
  private readonly startedAt: number;
  private readonly detached: Promise<void>[] = [];
  private readonly memories = new Map<string, Message[]>();
  private readonly state: RunState;
  private readonly handoffs = new Map<string, Handoff[]>();
  // Read for every node. Callers put `options` together by spreading, and V8 reads such an object slowly.
  private readonly outputs: RunOptions['known'];
  private readonly only: RunOptions['only'];
  private marks: Redactions | undefined;
  private deliver: ((result: RunResult) => void) | undefined;

  constructor(
    readonly program: Program,
    private readonly options: RunOptions,
  ) {
    const { host, inputs = {}, defaults, region, message, onEvent } = options;
    const { main } = program;
    this.outputs = options.known;
    this.only = options.only;
    this.start = { inputs: triggerInputs(main, inputs, message, options.files), defaults };
    this.files = new RunFiles(host.files);
    this.admitFiles();
    this.startedAt = host.now();
    const emit = (event: RunEvent): void => {
      try {
        onEvent?.(event);
      } catch (error) {
        // Not at once: the listener's fault must not pass for a node's, nor cut into the span that is reporting.
        queueMicrotask(() => this.abandon(error, rootSpan));
      }
    };
    const { name, id: flowId } = main.flow;
    this.state = new RunState(main, options);
    this.span = Span.root(this.files.around(this.state.around(inRegion(host, region))), emit, rootSpan, {
      role: 'flow',
      name,
      flowId,
    });
    this.span.activity.onWaiting = (waiting) => this.finish('waiting', {}, null, waiting);
    this.frame = new Frame(this, main, this.span, this.start, 0);
  }

  /** `work` is what the run does; by default, the main flow's steps. */
  execute(work = (): Promise<JsonObject> => this.frame.execute()): Promise<RunResult> {
    const { signal } = this.options;
    const stop = (): void => this.finish('cancelled');
    const stopper: Stopper = { stop };
    const stops = signal && stopsOf(signal).add(stopper);
    return new Promise<RunResult>((resolve) => {
      this.deliver = resolve;
      if (signal?.aborted) return stop();
      this.complete(work).catch((error: unknown) => {
        this.finish('failed', {}, { ...toFailure(error), nodeId: this.frame.culprit?.node.id ?? null });
      });
    }).finally(() => {
      stops?.delete(stopper);
      stopper.stop = undefined;
    });
  }

  get redactions(): Redactions {
    if (this.marks) return this.marks;
    const { inputs, message, conversation, known, startIsRedacted } = this.options;
    const turns = conversation?.turns ?? [];
    this.marks = new Redactions({
      typed: [inputs, message],
      typedIsRedacted: startIsRedacted,
      outputs: known?.values() ?? [],
      messages: turns.flatMap(({ message: content, memory, answer }): Message[] => [
        { role: 'user', content },
        ...Object.values(memory).flat(),
        { role: 'assistant', content: answer ?? '' },
      ]),
    });
    this.marks.add(this.program.markedNodes, true);
    return this.marks;
  }

  known(span: string): Json | undefined {
    return this.outputs?.get(span);
  }

  includes({ node }: PlanNode): boolean {
    const { only } = this;
    return !only || only.has(node.id) || this.known(stepSpan(node.id)) !== undefined;
  }

  memoryOf({ id: nodeId, inputs }: FlowNode): Memory | undefined {
    const { chat } = this.start;
    return (
      chat &&
      memoryOf(chat.conversation, nodeId, Boolean(inputs.files), (messages, handoffs) => {
        this.memories.set(nodeId, messages);
        if (handoffs) this.handoffs.set(nodeId, handoffs);
      })
    );
  }

  /** Runs a subflow beside the rest. The run waits for it in the end, and only warns of its failure. */
  detach(under: Span, { flow }: Plan, execute: (span: Span) => Promise<Json>): void {
    const span = under.child('flow', { role: 'flow', name: flow.name, flowId: flow.id }, this.span);
    this.detached.push(
      execute(span).then(
        (output) => span.end({ status: 'succeeded', output }),
        (error) => {
          const cause = toFailure(error);
          span.end({ status: 'failed', error: cause });
          if (isFatal(error)) this.abandon(error, span.key);
          else this.span.emit({ type: 'warning', warning: errors.detachedFailed({ flow: flow.name, cause }) });
        },
      ),
    );
  }

  /** Fails the whole run at once, so that runaway calls cannot multiply while the failure travels outward. */
  abandon(error: unknown, span: string): void {
    if (this.span.ended) return;
    const step = this.program.main.byId.get(span.split('/')[1] ?? '');
    const ending = step && this.frame.endings[step.index];
    if (ending) ending.status = 'failed';
    this.span.failToward(span, toFailure(error));
    this.finish('failed', {}, { ...toFailure(error), nodeId: step?.node.id ?? null });
  }

  /** Not those in other fields, nor in what a model or a tool wrote: anyone may have made those up. */
  private admitFiles(): void {
    const { files, conversation, known } = this.options;
    const { inputs, defaults } = this.start;
    for (const { name } of this.program.main.fields.filter(takesFiles))
      this.files.admit([own(inputs, name), own(defaults ?? {}, name)]);
    this.files.admit(files);
    if (conversation) this.files.admit(filesOfConversation(conversation));
    if (known) this.files.admit([...known.values()]);
  }

  private async complete(work: () => Promise<JsonObject>): Promise<void> {
    const { message, files = [], conversation } = this.options;
    this.start.inputs = toJson(this.start.inputs) as JsonObject;
    if (message !== undefined) {
      const { time, id } = await this.span.perform('moment', null);
      this.start.chat = { message, files, time, conversation: conversation ?? { id, turns: [] } };
    }
    const output = await work();
    for (const subflow of this.detached) await subflow;
    this.finish('succeeded', output);
  }

  private finish(
    status: RunResult['status'],
    output: JsonObject = {},
    error: RunResult['error'] = null,
    waiting?: Waiting[],
  ): void {
    if (this.span.ended) return;
    this.span.end({ status, output, error: error ?? undefined });
    const nodes = this.program.main.nodes.map(({ node, index, step, group }) => {
      const ending = this.frame.endings[index] ?? this.frame.innerEndings[index];
      const status = ending?.status ?? (step && !group ? 'cancelled' : 'skipped');
      if (status !== 'cancelled') return [node.id, { status, output: ending?.output ?? null }] as const;
      // A call that never ended may still hold an earlier one's output.
      return [node.id, { status: waiting ? 'waiting' : status, output: null }] as const;
    });
    const files = this.files.heldIn(output);
    this.deliver?.({
      status,
      output,
      error,
      usage: this.span.usage,
      durationMs: this.options.host.now() - this.startedAt,
      nodes: Object.fromEntries<RunResult['nodes'][string]>(nodes),
      ...(files.length > 0 && { files }),
      ...(waiting && { waiting }),
      ...this.nextConversation(status === 'succeeded' ? output : undefined),
    });
  }

  private nextConversation(output: JsonObject | undefined): Pick<RunResult, 'conversation'> {
    if (!this.start.chat) return {};
    const { message, files, conversation } = this.start.chat;
    const answer = output ? answerText(output, this.program.main.flow, this.program.kinds) : null;
    const memory = Object.fromEntries([...this.memories].map(([nodeId, messages]) => [nodeId, [...messages]]));
    const handoffs = this.handoffs.size > 0 && { handoffs: structuredClone(Object.fromEntries(this.handoffs)) };
    return {
      conversation: {
        ...conversation,
        turns: [
          ...conversation.turns,
          { message, ...(files.length > 0 && { files }), answer, memory, ...handoffs, ...this.state.ofTurn() },
        ],
      },
    };
  }
}
