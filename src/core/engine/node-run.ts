import { checkArguments } from '../agent/conform.ts';
import type { Memory } from '../agent/conversation.ts';
import { cached } from '../cached.ts';
import { fatalError, FlowError, isFatal, toFailure } from '../failure.ts';
import { Contents } from '../files/contents.ts';
import type { FileValue } from '../files/file.ts';
import type { FileAccess } from '../files/run-files.ts';
import { declaredOutputs, type FindPlan, type Plan, type PlanNode, type RunnableNode } from '../flow/plan.ts';
import type { FlowNode } from '../flow/types.ts';
import { integersIn, isBigInteger, numberPlaces, pathsWithin, withIntegersWritten } from '../integers.ts';
import { valueAt } from '../json-path.ts';
import { canonical, sameJson, toText, type Json, type JsonObject, type Path } from '../json.ts';
import { limits } from '../limits.ts';
import { evaluateAll, outcomeOf, type Evaluated } from '../references/evaluate.ts';
import type { Expression } from '../references/expression.ts';
import { reads, type Target, isReference, type Placeholder } from '../references/parse.ts';
import type { Redactions } from '../references/redactions.ts';
import { peek, resolveTree, type Scope } from '../references/resolve.ts';
import type { Template } from '../references/template.ts';
import { draftOf, type Draft, type Drafts } from './drafts.ts';
import { errors } from './errors.ts';
import type { Ending, Subject } from './events.ts';
import type { Frame } from './frame.ts';
import type { ApprovalEffect, CodeRequest, CodeResponse, Entropy } from './host.ts';
import type { Call, FlowStart, NodeContext, NodeKind } from './kind.ts';
import { retrying, type Attempt } from './retry.ts';
import { cancelled, type Span } from './span.ts';

const nothing: JsonObject = Object.freeze({});

function isReadInRun([part, key]: Path, kind: NodeKind): boolean {
  return part === 'config' && !kind.evaluatesLater?.includes(String(key));
}

function isReadInPreview(at: Path, kind: NodeKind): boolean {
  return kind.offers ? isReadInRun(at, kind) : at[0] === 'tool';
}

function readsInputs({ paths }: Expression): boolean {
  return paths.some((path) => reads(path, 'inputs'));
}

/** An expression reads a file's content in the sandbox. */
function readsBase64({ reference }: PlanNode['references'][number]): boolean {
  return !reference.inner && reference.path.includes('base64');
}

function expressionsOf({ expressions }: Template): Expression[] {
  return expressions.map(({ expression }) => expression);
}

export function subjectOf(plan: Plan, { node, group }: PlanNode, call: Call | undefined): Subject {
  const name = call?.role === 'tool' ? (call.offered ?? node.tool?.name ?? node.name) : node.name;
  const subject: Subject = { role: call?.role ?? 'step', name, flowId: plan.flow.id, nodeId: node.id, kind: node.kind };
  if (group && !call) subject.member = true;
  return subject;
}

/** One run of one node, in any role. It supplies all that a kind's `run` leaves out. */
export class NodeRun implements NodeContext {
  readonly node: FlowNode;
  readonly config: unknown;
  readonly plan: Plan;
  readonly start: FlowStart;
  readonly findPlan: FindPlan;
  inputs = nothing;
  approved: ApprovalEffect | undefined;
  span: Span;
  private readonly depth: number;
  private contents: Contents | undefined;
  private results: Map<Expression, Evaluated> | undefined;
  /** The clock readings and random values that each expression was evaluated with. */
  private drawn: Map<Expression, Entropy> | undefined;
  /** For a run with a person's edit: those of the run that they were shown. */
  private shown: ReadonlyMap<Expression, Entropy> | undefined;

  constructor(
    private readonly frame: Frame,
    readonly planNode: RunnableNode,
    public call: Call | undefined,
    private readonly caller: NodeRun | undefined,
  ) {
    this.node = planNode.node;
    this.config = planNode.config;
    this.plan = frame.plan;
    this.start = frame.start;
    this.findPlan = frame.owner.program.findPlan;
    this.span = call?.under ?? caller?.span ?? frame.span;
    // A member is no call, so in a group that is a step it keeps its memory and streams.
    this.depth = caller && (call || caller.planNode !== planNode.group) ? caller.depth + 1 : frame.depth;
  }

  /** Opens the node's span, runs it and records how it ended. Throws its failure, for the caller to apply `onError`. */
  execute(): Json | Promise<Json> {
    const { frame, planNode, call } = this;
    this.span = this.span.child(call?.key ?? this.node.id, subjectOf(this.plan, planNode, call));
    if (this.node.retry?.unsafe) this.span.unsafe = true;
    if (call) this.warnOfIgnored();
    const ending: Ending = { status: 'cancelled', output: undefined, port: undefined };
    const known = frame.known(planNode, this.span, call);
    // A tool call that waits for a person has not begun, and never does if they decline.
    const asks = known === undefined && this.node.tool?.approval && !call?.transfer?.isStanding;
    if (!asks || call?.role !== 'tool') this.claim(ending);
    try {
      if (known !== undefined) {
        if (call) this.span.emit({ type: 'inputs', inputs: call.arguments });
        return this.succeed(Object.assign(ending, { given: true }), known);
      }
      this.checkDepth(this.depth);
      this.span.checkRoom();
      const ready = this.prepare(planNode.inputs, isReadInRun);
      const output = ready ? ready.then(() => this.begin(ending, asks)) : this.begin(ending, asks);
      if (!(output instanceof Promise)) return this.succeed(ending, output);
      return output.then(
        (value) => this.succeed(ending, value),
        (error) => this.fail(ending, error),
      );
    } catch (error) {
      return this.fail(ending, error);
    }
  }

  /**
   * Of calls side by side, the last to start is the one that counts. Until it ends, the output of an earlier one stands
   * in, so that another agent's call takes nothing from the nodes downstream of this one.
   */
  private claim(ending: Ending): void {
    const { endings } = this.frame;
    const { index, step } = this.planNode;
    if (this.call && step) return;
    ending.output = endings[index]?.output;
    this.frame.setEnding(this.planNode, ending);
  }

  private begin(ending: Ending, asks: boolean | undefined): Json | Promise<Json> {
    return asks ? this.approve(ending).then(() => this.attempt()) : this.attempt();
  }

  private attempt(): Json | Promise<Json> {
    this.call?.onBegin?.();
    const kind = this.planNode.kind;
    const inputs = this.call?.offered === undefined ? this.inputs : this.call.arguments;
    if (inputs !== nothing) this.span.emit({ type: 'inputs', inputs });
    return this.node.retry && !kind.retriesItself ? this.retry(this.span, () => kind.run(this)) : kind.run(this);
  }

  private succeed(ending: Ending, output: Json): Json {
    if (this.span.ended) throw cancelled;
    ending.status = 'succeeded';
    if (this.span.reused) ending.reused = true;
    ending.output = output;
    ending.port = this.planNode.kind.branching?.taken(output);
    this.close(ending);
    return output;
  }

  private fail(ending: Ending, error: unknown): never {
    if (this.span.ended) throw cancelled;
    const { onError } = this.node;
    ending.error = toFailure(error);
    // A declined call never ran. A declined step fails, so that nothing downstream takes it for done.
    ending.status = this.call?.role === 'tool' && ending.error.code === 'run.declined' ? 'skipped' : 'failed';
    ending.output = { error: { message: ending.error.message } };
    ending.port = onError === 'continueErrorOutput' ? 'error' : this.planNode.kind.branching?.taken(ending.output);
    this.close(ending);
    if (isFatal(error)) this.frame.owner.abandon(error, this.span.key);
    throw error;
  }

  private close(ending: Ending): void {
    const { index, step } = this.planNode;
    const latest = this.frame.endings[index];
    if (!step && latest?.status === 'cancelled' && ending.status !== 'skipped') latest.output = ending.output;
    this.span.end(ending);
  }

  private checkDepth(depth: number): void {
    if (depth > limits.callDepth) throw fatalError(errors.tooDeep({ limit: limits.callDepth, node: this.node.name }));
  }

  /**
   * Resolves these inputs, and evaluates the expressions of the settings that `wants` picks, so that the kind can read
   * them without waiting. A promise only for a node that has expressions or reads a file's content.
   */
  private prepare(inputs: PlanNode['inputs'], wants: (at: Path, kind: NodeKind) => boolean): Promise<void> | undefined {
    const { expressions, kind, references } = this.planNode;
    if (references.some(readsBase64))
      this.contents = new Contents(
        this.files,
        references.filter(readsBase64).map(({ reference }) => reference),
      );
    if (expressions.length > 0 || this.contents) {
      const settings = expressions.flatMap(({ expression, at }) => (wants(at, kind) ? expression : []));
      return this.evaluateAndResolve(inputs, settings);
    }
    this.resolveInputs(inputs);
    return undefined;
  }

  private async evaluateAndResolve(inputs: PlanNode['inputs'], settings: Expression[]): Promise<void> {
    const passed = (this.inputs = this.passed());
    const first = inputs.flatMap(([name, template]) => (Object.hasOwn(passed, name) ? [] : expressionsOf(template)));
    const waits = (expression: Expression): boolean => first.length === 0 || readsInputs(expression);
    await this.store([...first, ...settings.filter((expression) => !waits(expression))], this);
    if (this.contents) await this.contents.load(this);
    this.resolveInputs(inputs);
    if (this.contents) await this.contents.load(this);
    await this.store(settings.filter(waits), this);
  }

  private async store(expressions: Expression[], scope: Scope): Promise<void> {
    if (expressions.length === 0) return;
    const results = await evaluateAll(expressions, {
      scope,
      isNode: (target) => this.plan.nodeOf(target) !== undefined,
      integersOf: (target) => this.integersOf(target, false),
      run: (request) => this.runExpressions(request, expressions),
    });
    for (const [expression, result] of results) (this.results ??= new Map()).set(expression, result);
  }

  /** An edit may be previewed in one process and sent from another, so it draws nothing anew. */
  private async runExpressions(request: CodeRequest, expressions: Expression[]): Promise<CodeResponse> {
    const entropy = this.shown && expressions.map((each) => this.shown?.get(each)).findLast(Boolean);
    const response = await this.span.perform('code', entropy ? { ...request, entropy } : request);
    if (response.entropy) for (const each of expressions) (this.drawn ??= new Map()).set(each, response.entropy);
    return response;
  }

  resultOf(expression: Expression): Json {
    return outcomeOf(this.results?.get(expression), expression);
  }

  base64Of(file: FileValue): string | undefined {
    return this.contents?.of(file);
  }

  async evaluate(template: Template, scope: Scope = this): Promise<Json> {
    if (this.contents) await this.contents.load(scope);
    await this.store(expressionsOf(template), scope);
    return resolveTree(template.tree, {
      rootOf: (target) => scope.rootOf(target),
      resultOf: (each) => this.resultOf(each),
      base64Of: (file) => this.base64Of(file),
    });
  }

  /** While they are resolved, `{{inputs.a}}` is what the caller passed. An input that an argument replaces is not. */
  private resolveInputs(templates: PlanNode['inputs']): void {
    const passed = (this.inputs = this.passed());
    if (templates.length === 0) return;
    const fixed = templates.filter(([name]) => !Object.hasOwn(passed, name));
    this.inputs = { ...Object.fromEntries(fixed.map(([name, template]) => [name, this.resolve(template)])), ...passed };
  }

  /** The arguments of an offered tool are the server's. They must not replace an input that, say, its URL reads. */
  private passed(): JsonObject {
    return this.call && this.call.offered === undefined ? this.call.arguments : nothing;
  }

  private async approve(ending: Ending): Promise<void> {
    const { call, planNode, inputs, span } = this;
    const tool = call?.offered ?? approvalName(this.node);
    const proposed = call?.arguments ?? inputs;
    this.approved = planNode.kind.effect?.(this);
    // Kept, so that what goes out after an edit is the very thing that the person saw.
    const edits = new Map<string, Promise<NodeRun>>([[canonical(proposed), Promise.resolve(this)]]);
    const editedTo = (edited: JsonObject): Promise<NodeRun> =>
      cached(edits, canonical(edited), () => this.withArguments(edited));
    const request = { tool, arguments: proposed, inputs, ...(this.approved && { effect: this.approved }) };
    const answer = await span.perform('approve', request, undefined, {
      parameters: call?.parameters,
      preview: async (edited) => (await editedTo(edited)).approved,
    });
    if (!answer.approved) throw new FlowError(errors.declined({ tool, reason: answer.reason ?? '' }));
    span.guarded = true;
    if (call?.role === 'tool') this.claim(ending);
    if (!answer.arguments || sameJson(answer.arguments, proposed)) return;
    call?.onEdit?.(answer.arguments);
    const edited = await editedTo(answer.arguments);
    this.call = edited.call;
    this.inputs = edited.inputs;
    this.results = edited.results;
    this.contents = edited.contents;
    this.approved = edited.approved;
    this.warnOfIgnored();
  }

  /** This run as it would be with a person's edit. */
  private async withArguments(given: JsonObject): Promise<NodeRun> {
    const { call, planNode, span } = this;
    const checked = call?.parameters
      ? await checkArguments(given, planNode, call.parameters, span)
      : { arguments: given };
    const edited = new NodeRun(this.frame, planNode, call && { ...call, ...checked }, this.caller);
    edited.span = span;
    edited.shown = this.drawn;
    if (call) await edited.prepare(planNode.inputs, isReadInRun);
    else {
      edited.inputs = given;
      await (edited.contents = this.contents)?.load(edited);
      edited.results = new Map(this.results);
      const settings = planNode.expressions.flatMap(({ expression, at }) =>
        isReadInRun(at, planNode.kind) ? expression : [],
      );
      // In the same company as before, so that each comes to the same random values.
      const cameLater = planNode.inputs.some(([, { expressions }]) => expressions.length > 0);
      await edited.store(cameLater ? settings.filter(readsInputs) : settings, edited);
    }
    edited.approved = planNode.kind.effect?.(edited);
    return edited;
  }

  private warnOfIgnored(): void {
    for (const name of this.call?.ignored ?? [])
      this.span.emit({ type: 'warning', warning: errors.ignoredArgument({ name }) });
  }

  get redactions(): Redactions {
    return this.frame.owner.redactions;
  }

  get files(): FileAccess {
    return this.frame.owner.files;
  }

  get integers(): Path[] {
    return this.inputIntegers(false);
  }

  get sentIntegers(): Path[] {
    return this.inputIntegers(true);
  }

  private inputIntegers(untypedToo: boolean): Path[] {
    const { call, planNode } = this;
    const called = [...(call?.integers ?? []), ...((untypedToo && call?.untypedIntegers) || [])];
    if (call?.offered !== undefined) return called;
    const passed = this.passed();
    const ofCall = (source: Placeholder): Path[] =>
      isReference(source) && reads(source, 'inputs')
        ? pathsWithin(called, source.path)
        : this.integersOf(source, untypedToo);
    const fixed = planNode.inputs.flatMap(([name, { tree }]) =>
      Object.hasOwn(passed, name) ? [] : integersIn(tree, ofCall).map((path) => [name, ...path]),
    );
    return [...fixed, ...called].filter((path) => isBigInteger(valueAt(this.inputs, path)));
  }

  rootOf(target: Target): Json | undefined {
    if (reads(target, 'inputs')) return this.inputs;
    if (reads(target, 'caller')) return this.caller?.inputs;
    const source = this.plan.nodeOf(target);
    return source && this.frame.endingOf(source)?.output;
  }

  resolve(template: Template): Json {
    return resolveTree(template.tree, this);
  }

  text(template: Template): string {
    return toText(this.resolve(template));
  }

  integersOf(source: Target | Expression, untypedToo = true): Path[] {
    if (!('root' in source)) {
      const result = this.results?.get(source);
      return result && 'integers' in result ? result.integers : [];
    }
    const value = peek(source, this);
    if (typeof value !== 'object' && !isBigInteger(value)) return [];
    if (reads(source, 'inputs')) return pathsWithin(this.inputIntegers(untypedToo), source.path);
    if (reads(source, 'caller')) return pathsWithin(this.caller?.inputIntegers(untypedToo) ?? [], source.path);
    const node = this.plan.nodeOf(source);
    const slots = (node && declaredOutputs(node, this.findPlan)) ?? [];
    const places = numberPlaces(slots, untypedToo && node?.kind?.trigger ? this.frame.untypedIntegers : undefined);
    return pathsWithin(places, source.path).filter((path) => isBigInteger(valueAt(value, path)));
  }

  incoming(): [id: string, output: Json][] {
    const live = this.call ? [] : this.planNode.incoming.filter((edge) => this.frame.isLive(edge));
    return [...new Map(live.map(({ from }) => [from.node.id, this.frame.endings[from.index]?.output ?? null]))];
  }

  async callNode(node: RunnableNode, call: Call): Promise<Json> {
    return new NodeRun(this.frame, node, call, this).execute();
  }

  preview(node: RunnableNode): NodeContext | Promise<NodeContext> {
    const preview = new NodeRun(this.frame, node, undefined, this);
    const outsideInputs = node.references.filter(
      ({ reference, at }) => at[0] !== 'inputs' && reads(reference, 'inputs'),
    );
    const wanted = outsideInputs
      .filter(({ at }) => at[0] === 'tool' || node.kind.offers !== undefined)
      .map(({ reference }) => reference.path[0]);
    const inputs = node.inputs.filter(([name]) => wanted.includes(name) || wanted.includes(undefined));
    return preview.prepare(inputs, isReadInPreview)?.then(() => preview) ?? preview;
  }

  callMembers(): Promise<JsonObject> {
    return this.frame.executeMembers(this, this.depth);
  }

  callFlow(plan: Plan, wait: boolean): Promise<Json> {
    // A subflow that is a tool or a body is one call, not two.
    const depth = this.call ? this.depth : this.depth + 1;
    this.checkDepth(depth);
    const inputs = withIntegersWritten(this.inputs, plan.fields, this.sentIntegers);
    const drafts = wait ? this.draftsOf(plan) : undefined;
    const execute = (span: Span): Promise<Json> => this.frame.executeSubflow(plan, span, inputs, depth, drafts);
    if (wait) return this.span.yieldIfDue()?.then(() => execute(this.span)) ?? execute(this.span);
    this.frame.owner.detach(this.span, plan, execute);
    return Promise.resolve(null);
  }

  retry<T>(span: Span, attempt: Attempt<T>): Promise<T> {
    return retrying(span, this.call?.role === 'tool' ? undefined : this.node.retry, attempt);
  }

  memory(): Memory | undefined {
    return this.depth === 0 ? this.frame.owner.memoryOf(this.node) : undefined;
  }

  draft(output = String(this.planNode.kind.streams)): Draft | undefined {
    if (this.call) return this.call.draft;
    const { drafts } = this.frame;
    return this.depth === 0 || drafts ? draftOf(this, output, drafts) : undefined;
  }

  /** As an agent's answer, a subflow is text only if it has just one output. */
  private draftsOf({ endingNodes }: Plan): Drafts | undefined {
    const isText = (): boolean => new Set(endingNodes.flatMap(({ node }) => Object.keys(node.inputs))).size === 1;
    const canShow = this.call ? this.call.draft && isText() : this.depth === 0 || this.frame.drafts;
    return canShow ? (output) => this.draft(output) : undefined;
  }
}

/** What a request for approval calls its node, unless a server offered the tool. */
export function approvalName({ tool, name }: FlowNode): string {
  return tool?.name || name;
}
