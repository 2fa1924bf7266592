import { onDemand } from '../../core/cached.ts';
import type { CodeRequest, Effect, EffectContext } from '../../core/engine/host.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { filesIn } from '../../core/files/file.ts';
import { filesOf } from '../../core/files/run-files.ts';
import type { Json } from '../../core/json.ts';
import { ScriptError } from './entropy.ts';
import { errors } from './errors.ts';
import { createPool, type Platform, type Pool } from './pool.ts';
import type { Contents, Outcome } from './protocol.ts';

/** What scripts written for a browser or for Node reach for. */
const hostName = /ReferenceError: (fetch|XMLHttpRequest|axios|require|process|window|document|localStorage) is not/;

/** Without one of these words a script has no promise to lose, and the parser need not load. */
const makesPromises = /\b(async|Promise|subtle|import)\b/;

const source = onDemand(() => import('./source.ts'));

/** Runs other code on the same inputs. A script has no effects, so with the same entropy it takes the same course. */
type RunAgain = (code: string) => Promise<Outcome>;

export function createSandbox(platform: Platform): { runCode: Effect<'code'>; warmUp: Pool['warmUp'] } {
  const pool = createPool(platform);
  async function run(request: CodeRequest, context: EffectContext): Promise<Outcome> {
    const code = makesPromises.test(request.code) ? (await source()).markLooseCalls(request.code) : request.code;
    return pool.run({ ...request, code, contents: await contentsFor(request, context) }, context);
  }
  return {
    warmUp: pool.warmUp,
    async runCode(request, context) {
      const { entropy, ...outcome } = await run(request, context);
      const again: RunAgain = (code) => run({ ...request, code, entropy }, { ...context, report: () => {} });
      const cause =
        outcome.type === 'failed'
          ? await withExactLine(outcome.failure, request.code, again)
          : outcome.type === 'nothing' && (await missingResult(outcome.ranToEnd, request.code, again));
      if (cause) throw new ScriptError(hostName.test(cause.message) ? errors.unavailable({ cause }) : cause, entropy);
      for (const { file, bytes } of outcome.type === 'returned' ? outcome.made : [])
        await filesOf(context).add(new Blob([bytes], { type: file.mediaType }), file.name);
      const value = outcome.type === 'returned' ? (JSON.parse(outcome.json) as Json) : null;
      return { value, ...(entropy && { entropy }) };
    },
  };
}

/** Only for a script that may read them, so that a file which is merely handed on is never copied. */
async function contentsFor({ code, inputs }: CodeRequest, context: EffectContext): Promise<Contents | undefined> {
  if (!/base64|\bFile\b/.test(code) && !inputs.inFile) return undefined;
  const contents: Contents = new Map();
  for (const file of filesIn(inputs)) {
    const bytes = filesOf(context)
      .read(file)
      .then(async (blob) => new Uint8Array(await blob.arrayBuffer()));
    contents.set(file.id, await bytes.catch((error: unknown) => toFailure(error).message));
  }
  return contents;
}

/** A script that gave no result may have meant to, as one that only checks its inputs does. Otherwise it fails. */
async function missingResult(ranToEnd: boolean, code: string, again: RunAgain): Promise<Failure | undefined> {
  const { forgetsReturn, spellOutNulls } = await source();
  if (ranToEnd) return forgetsReturn(code) ? errors.noReturn() : undefined;
  const spelled = spellOutNulls(code);
  return spelled !== code && (await again(spelled)).type === 'returned' ? undefined : errors.undefined();
}

/**
 * QuickJS notes no position for reading a name or a property, so it blames an earlier line for the commonest errors.
 * A marked copy fails in the same way, on the right line.
 */
async function withExactLine(failure: Failure, code: string, again: RunAgain): Promise<Failure> {
  const { message } = failure.values;
  if (typeof message !== 'string' || !/^(Type|Reference)Error/.test(message) || !code.includes('\n')) return failure;
  const marked = await again((await source()).markPositions(code));
  return marked.type === 'failed' && marked.failure.values.message === message ? marked.failure : failure;
}
