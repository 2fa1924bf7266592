import { FlowError, type Failure } from '../../core/failure.ts';
import { own } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { createBridges, type Bridge } from './bridges.ts';
import { EntropySource } from './entropy.ts';
import { errors } from './errors.ts';
import { ScriptFiles } from './files.ts';
import type { Machine, Outside } from './machine.ts';
import { lastLineOf, wrapScript, type Job, type Log, type Outcome } from './protocol.ts';

const logLimits = { lines: 1000, lineChars: 10_000, chars: 200_000 };
const awakeMs = 1;
const messageChars = 2000;
/** The host's own heap has no cap, so what a script can make it hold needs one. */
const bridgeChars = { usual: 32_000_000, intl: 1_000_000 };
const outOfMemory = errors.memory({ megabytes: limits.codeBytes / 1024 / 1024 });
const logFull = errors.logFull();

function exhaustion(message: string): Failure | undefined {
  if (/^(Range|Internal)Error: (Maximum call stack|too much recursion|stack overflow)/.test(message)) {
    return errors.recursion();
  }
  return /^(Range|Internal)Error: (out of memory|string too long|invalid string length)/.test(message)
    ? outOfMemory
    : undefined;
}

function unfit(kind: string, path: string): Failure {
  if (kind === 'Promise') return errors.notAwaited({ path });
  return /^(NaN|-?Infinity|Invalid Date)$/.test(kind) ? errors.invalid({ kind, path }) : errors.unfit({ kind, path });
}

/** A timer may be a millisecond or more late, which adds up along a flow, so the last stretch is spent awake. */
async function sleepUntil(time: number): Promise<void> {
  const ms = time - performance.now() - awakeMs;
  if (ms > 0) await new Promise((wake) => setTimeout(wake, ms));
  while (performance.now() < time);
}

/** One run of one script on a clean machine. */
export class Execution implements Outside {
  /** The machine was unwound from outside, which a reset does not repair. */
  unwound = false;
  private outcome?: Outcome;
  /** It outranks the outcome: a promise that nothing awaits may reject just after the script has returned. */
  private thrown?: Failure;
  private compiled = false;
  private readonly logged = { lines: 0, chars: 0 };
  private readonly deadline: number;
  private readonly entropy: EntropySource;
  private readonly files: ScriptFiles;
  private readonly bridges: Record<string, Bridge>;

  constructor(
    private readonly machine: Machine,
    private readonly job: Job,
    private readonly report: (log: Log) => void,
  ) {
    this.deadline = performance.now() + job.timeoutMs;
    this.entropy = new EntropySource(job.entropy);
    this.files = new ScriptFiles(job.contents);
    this.bridges = {
      ...this.files.bridges,
      ...createBridges(job.region, this.entropy),
      seed: () => this.entropy.seed(),
      elapsed: () => performance.now(),
      log: (level: Log['level'], text: string) => this.log(level, text),
      threw: (message: string, stack: string) => void (this.thrown ??= this.describe(message, stack)),
      nothing: (ranToEnd: boolean) => void (this.outcome ??= { type: 'nothing', ranToEnd }),
      unfinished: () => this.fail(errors.unfinished()),
      unfit: (kind: string, path: string) => this.fail(unfit(kind, path.slice(0, messageChars))),
      notJson: (reason: string) => this.fail(errors.notJson({ reason: reason.slice(0, messageChars) })),
    };
  }

  async run(): Promise<Outcome> {
    this.machine.outside = this;
    // QuickJS reads the time through this thread's Date.now, and the thread does nothing else.
    const { now } = Date;
    Date.now = () => this.entropy.now();
    try {
      return { ...(await this.drive()), entropy: this.entropy.drawn };
    } catch (error) {
      this.unwound = true;
      const reason = String(error);
      const failure = error instanceof FlowError ? error.failure : (exhaustion(reason) ?? errors.crashed({ reason }));
      const { exhausted } = this.machine.memory;
      return { type: 'failed', failure: exhausted ? outOfMemory : failure, entropy: this.entropy.drawn };
    } finally {
      Date.now = now;
      this.machine.outside = undefined;
    }
  }

  check(): void {
    if (this.machine.memory.exhausted) throw new FlowError(outOfMemory);
    if (performance.now() >= this.deadline) throw new FlowError(errors.timeout({ seconds: this.job.timeoutMs / 1000 }));
  }

  answer(operation: string, text: string): string | number {
    this.check();
    if (operation === 'return') {
      this.outcome ??= { type: 'returned', json: text, made: this.files.madeIn(text) };
      return '';
    }
    try {
      const most = operation === 'intl' ? bridgeChars.intl : bridgeChars.usual;
      if (text.length > most) throw new RangeError(`This function takes at most ${most} characters`);
      const value = own(this.bridges, operation)!(...(JSON.parse(text) as never[]));
      return typeof value === 'number' ? value : JSON.stringify({ value });
    } catch (error) {
      const { name, message } = error as Error;
      return JSON.stringify({ error: { name, message } });
    }
  }

  private async drive(): Promise<Outcome> {
    const { machine, job } = this;
    const script = machine.evaluate(wrapScript(job.code), 'code');
    const syntaxError = machine.thrown(script);
    this.compiled = !syntaxError;
    if (syntaxError) machine.call('reject', syntaxError);
    else machine.call('start', script, machine.text(job.inputs), machine.text(JSON.stringify(job.integers ?? [])));
    for (;;) {
      machine.runPromiseJobs();
      if (this.thrown) this.outcome = { type: 'failed', failure: this.thrown };
      if (this.outcome && !machine.memory.exhausted) return this.outcome;
      this.check();
      const wait = machine.number(machine.call('nextWait'));
      if (Number.isNaN(wait)) return { type: 'failed', failure: errors.neverSettles() };
      if (wait <= 0) machine.call('fireTimer');
      else await sleepUntil(Math.min(performance.now() + wait, this.deadline));
    }
  }

  private fail(failure: Failure): void {
    this.outcome ??= { type: 'failed', failure };
  }

  private describe(thrown: string, stack: string): Failure {
    const message = thrown.slice(0, messageChars);
    const found = /[( ]code:(\d+)/.exec(stack);
    const exhausted = exhaustion(message);
    if (exhausted || !found) return exhausted ?? errors.threw({ message });
    const line = Math.min(Number(found[1]), lastLineOf(this.job.code));
    return this.compiled
      ? errors.threwAt({ line, message })
      : errors.syntax({ line, message: message.replace('SyntaxError: ', '') });
  }

  /** Says whether there is room for more. */
  private log(level: Log['level'], whole: string): boolean {
    const text = whole.length > logLimits.lineChars ? `${whole.slice(0, logLimits.lineChars)}…` : whole;
    const room = this.logged.lines++ < logLimits.lines && (this.logged.chars += text.length) <= logLimits.chars;
    this.report(
      room ? { type: 'log', level, text } : { type: 'log', level: 'warn', text: logFull.message, notice: logFull },
    );
    return room;
  }
}
