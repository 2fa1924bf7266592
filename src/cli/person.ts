import type { ReadStream } from 'node:tty';
import { createInterface } from 'node:readline';
import { askingNodes } from '../adapters/host/needs.ts';
import { declineUnasked } from '../adapters/host/nobody.ts';
import { declined, type ApprovalRequest, type EffectContext, type Host, type Question } from '../core/engine/host.ts';
import { waitForPerson, type Waiting } from '../core/engine/waiting.ts';
import { fatalError, toFailure } from '../core/failure.ts';
import { takesFiles } from '../core/files/file.ts';
import { bindField } from '../core/flow/fields.ts';
import type { Program } from '../core/flow/program.ts';
import type { Field } from '../core/flow/types.ts';
import { toText, type Json, type JsonObject } from '../core/json.ts';
import { openFiles } from './attachments.ts';
import type { Flags } from './options.ts';
import { report, showPrompt } from './terminal.ts';

/** Gives a Host the way to reach a person that the flags and the terminal allow. Throws if the flow needs one and has none. */
export function reachingPerson(host: Host, program: Program, { approve = [], checkpoint }: Flags): Host {
  const unlessNamed =
    (decide: Host['approve']): Host['approve'] =>
    (request, context) =>
      (approve.includes(request.tool) ? host.approve : decide)(request, context);
  if (checkpoint !== undefined) return { ...host, approve: unlessNamed(waitForPerson) };
  if (process.stdin.isTTY && process.stderr.isTTY) {
    const person = new Terminal();
    return { ...host, ask: person.ask, approve: unlessNamed(person.approve) };
  }
  const [asking] = askingNodes(program);
  if (!asking) return { ...host, ask: declineUnasked };
  throw new Error(
    `"${asking.node.name}" asks a person, and there is no terminal to ask at. Pass --checkpoint FILE, and the run waits in that file for --answer.`,
  );
}

/** Asks one thing at a time, and a field again until its answer fits. */
class Terminal {
  private lines: AsyncIterator<string> | undefined;
  /** Outlives a question that is cancelled, so that the next one gets the line. */
  private reading: Promise<IteratorResult<string>> | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  readonly ask: Host['ask'] = ({ question, fields, from, problem }, { signal }) =>
    this.inTurn(signal, async () => {
      report(problem && from ? `  ${problem.message}` : `? ${from ? `${from} asks: ` : ''}${question}`);
      if (from && !/^y(es)?$/i.test((await this.readLine('  Answer it? [y/N] ', signal))?.trim() ?? ''))
        return declined;
      const answer: [string, Json][] = [];
      for (const field of fields) answer.push([field.name, await this.readField(field, signal)]);
      // Without fields, the person still says when to go on.
      if (fields.length === 0 && !from) await this.readAnswer('  Press Enter to go on. ', signal);
      return Object.fromEntries(answer);
    });

  readonly approve: Host['approve'] = (request, { signal }) =>
    this.inTurn(signal, async () => {
      report(`? ${describeApproval(request)}`);
      return { approved: /^y(es)?$/i.test((await this.readLine('  Approve? [y/N] ', signal))?.trim() ?? '') };
    });

  private inTurn<T>(signal: EffectContext['signal'], work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(() => (signal.throwIfAborted(), work()));
    this.queue = done.catch(() => {});
    return done;
  }

  private async readField(field: Field, signal: AbortSignal): Promise<Json> {
    for (;;) {
      const line = await this.readAnswer(`  ${describeField(field)}: `, signal);
      try {
        const given = takesFiles(field) ? await openFiles(line) : line || undefined;
        return bindField(field, given, 'The question');
      } catch (error) {
        report(`  ${toFailure(error).message}`);
      }
    }
  }

  private async readAnswer(prompt: string, signal: AbortSignal): Promise<string> {
    const line = await this.readLine(prompt, signal);
    if (line === undefined) throw fatalError(toFailure(new Error('The input ended before the question was answered.')));
    return line;
  }

  /** Undefined at the end of the input. */
  private async readLine(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const input = process.stdin as ReadStream;
    // The terminal itself edits the line, so Ctrl+C stays a signal.
    this.lines ??= createInterface({ input, terminal: false })[Symbol.asyncIterator]();
    // Node warns in the middle of a form once a signal has more than ten listeners.
    const read = new AbortController();
    const stopped = new Promise<never>((_resolve, reject) => {
      signal.throwIfAborted();
      const stop = (): void => {
        showPrompt('');
        reject(signal.reason);
      };
      signal.addEventListener('abort', stop, { signal: read.signal });
    });
    input.ref();
    showPrompt(prompt);
    try {
      const { done, value } = await Promise.race([(this.reading ??= this.lines.next()), stopped]);
      this.reading = undefined;
      return done ? undefined : value;
    } finally {
      read.abort();
      showPrompt('');
      input.unref();
    }
  }
}

function describeField({ name, type, description, options = [], default: preset, required }: Field): string {
  const facts = [
    description,
    options.length > 0
      ? options.map(toText).join(' / ')
      : type !== 'text' && (type === 'boolean' ? 'true / false' : type),
    preset === undefined || preset === null ? !required && 'optional' : `default ${toText(preset)}`,
  ].filter(Boolean);
  return facts.length > 0 ? `${name} (${facts.join('; ')})` : name;
}

/** What will be sent, since fixed inputs and settings are part of that. */
function describeApproval({ tool, inputs, arguments: passed, effect }: ApprovalRequest): string {
  const sent = effect?.type === 'http' ? [effect.method, effect.url, effect.body] : [effect?.url];
  const lines = [`"${tool}" needs approval to run with ${JSON.stringify({ ...inputs, ...passed })}`];
  return [...lines, sent.filter(Boolean).join(' ')].filter(Boolean).join('\n  ');
}

function sampleAnswer({ fields }: Question): JsonObject {
  return Object.fromEntries(fields.map((field) => [field.name, field.default ?? field.options?.[0] ?? '...']));
}

/** Lists what a run waits for, each with the flag that answers it. */
export function reportWaiting(waiting: readonly Waiting[]): void {
  for (const item of waiting) {
    const isQuestion = item.type === 'question';
    report(`? ${isQuestion ? item.question : describeApproval(item)}`);
    if (isQuestion) for (const field of item.fields) report(`  ${describeField(field)}`);
    if (isQuestion && item.from) report(`  ${item.from} asks this. To decline, give "${declined}" as the answer.`);
    if (item.problem) report(`  The last answer was not taken. ${item.problem.message}`);
    const flag = `${item.id}=${JSON.stringify(isQuestion ? sampleAnswer(item) : { approved: true })}`;
    report(`  --answer '${flag.replaceAll("'", `'\\''`)}'`);
  }
}
