import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunResult } from '../../core/engine/run.ts';
import { toolParameters } from '../../core/flow/parameters.ts';
import { toText, tryParseJson, type JsonObject } from '../../core/json.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Section } from '../../ui/section.tsx';
import { attempt } from '../../workspace/notices.ts';
import { runTool } from '../../workspace/runs/rerun.ts';
import { FieldsForm, fieldsOf, isFilledIn } from '../forms/index.ts';
import { FailureNotice } from '../runs/index.ts';
import { useInspected } from './inspected.ts';
import { t } from './messages.ts';
import { usePreview } from './references/use-preview.ts';
import { useSources } from './references/use-sources.ts';

const well = 'max-h-80 overflow-auto rounded-md bg-subtle p-2';

function bringIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Calls the tool alone, as a model would. */
export function ToolTrial(): ReactNode {
  const { node, planNode, program } = useInspected();
  const [values, setValues] = useState<JsonObject>({});
  const [state, setState] = useState<'incomplete' | 'running' | RunResult>();
  const fields = fieldsOf(toolParameters(planNode, program.findPlan));

  async function run(): Promise<void> {
    if (!isFilledIn(fields, values)) return setState('incomplete');
    setState('running');
    let result: RunResult | undefined;
    try {
      result = (await runTool(node.id, values))?.result;
    } finally {
      setState(result);
    }
  }

  const result = typeof state === 'object' ? state : undefined;
  const text = toText(result?.output.result);
  return (
    <Section title={t('tryIt')} defaultOpen={false}>
      <FieldsForm fields={fields} values={values} onChange={setValues} showMissing={state === 'incomplete'} />
      <Button className="self-start" icon={Play} busy={state === 'running'} onClick={() => attempt(run)}>
        {t('callTool')}
      </Button>
      {result && (
        <div ref={bringIntoSight}>
          {result.error && <FailureNotice failure={result.error} />}
          {result.status === 'succeeded' && (
            <FormRow label={t('modelGets')} role="status">
              <div className={well}>
                <JsonView value={/^[[{]/.test(text) ? (tryParseJson(text) ?? text) : text} />
              </div>
            </FormRow>
          )}
        </div>
      )}
    </Section>
  );
}

export function ModelView(): ReactNode {
  const { node, planNode, program } = useInspected();
  const { name = '', description = '' } = node.tool ?? {};
  const resolved = usePreview(description, useSources(['tool', 'description'])).text ?? description;
  const spec = { name, description: resolved, parameters: toolParameters(planNode, program.findPlan) };
  return (
    <Section title={t('modelSees')} defaultOpen={false}>
      <pre
        tabIndex={0}
        role="group"
        aria-label={t('modelSees')}
        className={`${well} font-mono text-xs wrap-anywhere whitespace-pre-wrap`}
      >
        {JSON.stringify(spec, null, 2)}
      </pre>
    </Section>
  );
}
