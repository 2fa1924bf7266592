import { FlowError } from '../../core/failure.ts';
import { flagsFor } from '../../core/flow/json-schema.ts';
import { excerpt } from '../../core/json.ts';
import { errors } from './errors.ts';

/** As JavaScript writes one: `/refund/i`. A path such as `/api/v1/` is none, since it has a bare slash inside. */
const literal = /^\/((?:\\.|\[(?:\\.|[^\\\]])*\]|[^\\/[])+)\/([gimsu]*)$/;
/** Without the `u` flag these would match their own letters. */
const misread = /^(?:\\.|[^\\])*?(?:\\[pPAZzh]|\\u\{|\[\[:)/s;

/** A rule's pattern and its flags. Throws for one that would not match what it seems to. */
export function readPattern(written: string, exact: boolean): { source: string; flags: string } {
  const [, source = written, own = ''] = literal.exec(written) ?? [];
  if (/^\/[\w-]+\/$/.test(written)) throw new FlowError(errors.slashes({ word: source }));
  const unicode = flagsFor(source);
  if (unicode === undefined || (!unicode && (own.includes('u') || misread.test(source))))
    throw new FlowError(errors.badPattern({ pattern: excerpt(written) }));
  return { source, flags: [...new Set(own + unicode + (exact ? '' : 'i'))].join('') };
}
