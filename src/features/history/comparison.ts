import { answerText } from '../../core/agent/conversation.ts';
import { rootSpan } from '../../core/engine/events.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { flowText, readable } from '../../runtime/runs/flow-text.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { t as traceText, resultOf, titleOf } from '../trace/index.ts';
import { t } from './messages.ts';

/** One thing as it was in each run: undefined where it did not happen. */
export interface ComparedRow {
  key: string;
  title: string;
  texts: (string | undefined)[];
  /** Too long to read side by side, so only its difference is shown. */
  long?: boolean;
}

export function differs({ texts: [left, right] }: ComparedRow): boolean {
  return left !== right;
}

/** Spans are paired by key, which is the same from run to run. */
export function compare(pair: readonly PageRun[]): ComparedRow[] {
  const row = (key: string, title: string, read: (run: PageRun) => string | undefined): ComparedRow => ({
    key,
    title,
    texts: pair.map(read),
  });
  const find = (key: string): SpanRecord => pair.map(({ trace }) => trace.spans.get(key)).find(Boolean)!;
  const below = (key: string, path: string[]): ComparedRow[] =>
    [...new Set(pair.flatMap(({ trace }) => trace.spans.get(key)?.children ?? []))].flatMap((child) => {
      const names = [...path, titleOf(find(child))];
      return [row(child, names.join(' › '), ({ trace }) => describe(trace.spans.get(child))), ...below(child, names)];
    });
  return [
    row('output', t('output'), ({ result, file }) =>
      result?.error ? describeFailure(result.error) : answerText(result?.output ?? {}, file.flows[0], kinds),
    ),
    row('input', t('input'), ({ recording: { start } }) =>
      [start.message, start.files && readable(start.files), readable(start.inputs ?? {})].filter(Boolean).join('\n'),
    ),
    { ...row('flow', t('flowSettings'), ({ file }) => flowText(file)), long: true },
    ...below(rootSpan, []),
  ];
}

function describe(span: SpanRecord | undefined): string | undefined {
  if (!span || (span.ending?.status === 'skipped' && !span.ending.error)) return undefined;
  const { ending, inputs, exchanges, subject } = span;
  const reply = exchanges.findLast((exchange) => exchange.effect === 'model')?.response;
  const calls = reply?.message.calls?.map((call) => `${call.name}(${call.arguments})`) ?? [];
  const said = reply ? [`[${reply.model}]`, reply.message.content, ...calls] : [];
  const outcome = ending?.error
    ? describeFailure(ending.error)
    : ending?.output !== undefined && readable(resultOf(span));
  const given = subject.role === 'tool' && inputs && `${JSON.stringify(inputs)} →`;
  return [given, ...said, outcome, ending?.status === 'cancelled' && traceText('cancelled')].filter(Boolean).join('\n');
}
