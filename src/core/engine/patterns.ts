import { FlowError, isFatal, toFailure } from '../failure.ts';
import { excerpt } from '../json.ts';
import { errors } from './errors.ts';
import type { Span } from './span.ts';

const code =
  'const pattern = new RegExp(inputs.pattern, inputs.flags); return inputs.texts.map((text) => pattern.test(text));';
const timeoutMs = 1000;

/** Whether each text matches. In the sandbox, where a pattern that backtracks without end can be stopped. */
export async function matchEach(span: Span, pattern: string, flags: string, texts: string[]): Promise<boolean[]> {
  try {
    return (await span.perform('code', { code, inputs: { texts, pattern, flags }, timeoutMs })).value as boolean[];
  } catch (error) {
    if (isFatal(error)) throw error;
    const facts = { pattern: excerpt(pattern), cause: toFailure(error), seconds: timeoutMs / 1000 };
    throw new FlowError(facts.cause.code === 'sandbox.timeout' ? errors.slowPattern(facts) : errors.pattern(facts));
  }
}
