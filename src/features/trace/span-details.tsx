import type { ReactNode } from 'react';
import type { Exchange, SpanRecord } from '../../core/engine/trace.ts';
import type { Json } from '../../core/json.ts';
import { isEvaluation } from '../../core/references/evaluate.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { portLabel } from '../../nodes/views.ts';
import { formatCount, formatDuration } from '../../ui/format.ts';
import { JsonView } from '../../ui/json-view.tsx';
import { Notice } from '../../ui/notice.tsx';
import type { PageRun } from '../../workspace/runs/store.ts';
import { FailureNotice } from '../runs/index.ts';
import { useCost } from './cost.ts';
import { DetailsPane } from './details-pane.tsx';
import { Fold } from './fold.tsx';
import { useIsLive, useSpan } from './live.ts';
import { t } from './messages.ts';
import { WaitText } from './notes.tsx';
import { Rounds } from './rounds.tsx';
import { SpanActions } from './span-actions.tsx';
import { logText, timeToFirstToken, titleOf } from './spans.ts';
import { StateIcon, stateOf } from './status.tsx';

interface SpanDetailsProps {
  run: PageRun;
  spanKey: string;
  onClose?: () => void;
  className?: string;
}

/** All that is known of one span, with its exact requests and responses. */
export function SpanDetails({ run, spanKey, onClose, className }: SpanDetailsProps): ReactNode {
  const span = useSpan(run, spanKey);
  const live = useIsLive(run);
  if (!span) return null;
  const { subject, ending, logs, trimmed, exchanges } = span;
  const state = stateOf(span, live);
  const isTool = subject.role === 'tool';
  // A Repeat reads its condition up to 10,000 times. Only the last reading is listed.
  const hasRounds = span.progress?.unit === 'rounds';
  const values = [
    [t('reasoning'), span.reasoning || undefined],
    [t('text'), span.text || undefined],
    [t(isTool ? 'arguments' : 'inputs'), span.inputs],
    [
      t('console'),
      logs.map((log) => (log.level === 'log' ? '' : `[${log.level}] `) + logText(log)).join('\n') || undefined,
    ],
    [t(isTool ? 'result' : 'output'), ending?.status === 'succeeded' ? ending.output : undefined],
  ] as const;
  return (
    <DetailsPane
      key={spanKey}
      title={titleOf(span)}
      icon={<StateIcon state={state} />}
      onClose={onClose}
      className={className}
    >
      <Figures run={run} span={span} />
      <SpanActions run={run} span={span} />
      {ending?.error && <FailureNotice failure={ending.error} />}
      {span.warnings.map((warning, index) => (
        <Notice key={index} tone="warning">
          {describeFailure(warning)}
        </Notice>
      ))}
      {span.waits.map((wait, index) => (
        <Notice key={index} tone={wait.ms ? 'warning' : 'neutral'}>
          <WaitText wait={wait} live={state === 'running'} />
        </Notice>
      ))}
      {hasRounds && <Rounds run={run} spanKey={spanKey} />}
      {trimmed && (
        <Fold title={t('dropped', { count: trimmed.length })}>
          <JsonView value={trimmed} />
        </Fold>
      )}
      {values.map(
        ([title, value]) =>
          value !== undefined && (
            <Fold key={title} title={title} defaultOpen>
              <JsonView value={value} />
            </Fold>
          ),
      )}
      {exchanges.slice(hasRounds ? -1 : 0).map((exchange, index) => (
        <Fold
          key={index}
          title={t(evaluationIn(exchange) ? 'effectExpressions' : effectTitles[exchange.effect])}
          defaultOpen={subject.role === 'iteration'}
        >
          <ExchangeView exchange={exchange} shown={evaluationIn(exchange)} pending={state === 'running'} />
        </Fold>
      ))}
    </DetailsPane>
  );
}

function Figures({ run, span }: { run: PageRun; span: SpanRecord }): ReactNode {
  const { startedAt, endedAt, usage, exchanges, ending } = span;
  const firstToken = timeToFirstToken(span);
  const reply = exchanges.findLast((exchange) => exchange.effect === 'model')?.response;
  const figures = [
    [t('time'), endedAt !== undefined && formatDuration(endedAt - startedAt)],
    [t('firstToken'), firstToken !== undefined && formatDuration(firstToken)],
    [
      t('tokenCount'),
      usage && t('usage', { input: formatCount(usage.prompt_tokens), output: formatCount(usage.completion_tokens) }),
    ],
    [t('cached'), usage?.cache_read_tokens && formatCount(usage.cache_read_tokens)],
    [t('cost'), useCost(run, span, t('noPrice'))],
    [t('model'), reply?.demo ? t('demo') : reply?.model],
    [t('port'), ending?.port && portLabel(span.subject.kind ?? '', ending.port)],
  ] as const;
  return (
    <dl className="flex flex-wrap gap-x-3 text-sm tabular-nums empty:hidden">
      {figures.map(
        ([name, value]) =>
          value && (
            <div key={name} className="flex gap-1">
              <dt className="text-faint">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

const effectTitles = {
  model: 'effectModel',
  http: 'effectHttp',
  code: 'effectCode',
  knowledge: 'effectKnowledge',
  document: 'effectDocument',
  state: 'effectState',
  mcpTools: 'effectMcpTools',
  mcpCall: 'effectMcpCall',
  approve: 'effectApprove',
  ask: 'effectAsk',
  moment: 'effectMoment',
} as const;

/** The expressions that a call of the sandbox evaluated, and what they read, without the code around them. */
function evaluationIn(exchange: Exchange): Json | undefined {
  return exchange.effect === 'code' && isEvaluation(exchange.request) ? exchange.request.inputs : undefined;
}

function ExchangeView({
  exchange: { request, sent, response },
  shown = sent ? sent.body : request,
  pending,
}: {
  exchange: Exchange;
  shown: unknown;
  pending: boolean;
}): ReactNode {
  const caption = 'text-xs wrap-anywhere text-faint';
  return (
    <>
      <div className={caption}>{[t('request'), sent?.url].filter(Boolean).join(' · ')}</div>
      <JsonView value={shown} depth={3} />
      {response === undefined ? (
        !pending && <div className={caption}>{t('noResponse')}</div>
      ) : (
        <>
          <div className={caption}>{t('response')}</div>
          <JsonView value={response} depth={4} />
        </>
      )}
    </>
  );
}
