import { GitFork } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { parseJson, tryParseJson } from '../../core/json.ts';
import { nodeBehind, withSettings, type AgentSettings, type ForkPoint } from '../../runtime/runs/fork.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { planNodeOf } from '../../workspace/analysis.ts';
import { currentFlow, editNode } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { runFork } from '../../workspace/runs/rerun.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { ModelPicker } from '../settings/index.ts';
import { t } from './debugger-messages.ts';
import { JsonField, prettyJson } from './json-field.tsx';

export function ForkDialog({
  run,
  point,
  onClose,
}: {
  run: PageRun;
  point: ForkPoint;
  onClose: () => void;
}): ReactNode {
  const { agent, iteration, calls } = point;
  const node = nodeBehind(run.file, agent);
  const [changes, setChanges] = useState<AgentSettings>({});
  const [results, setResults] = useState<Record<string, string>>({});
  const [applies, setApplies] = useState(false);
  const { systemPrompt = '', connection, model } = { ...(node.config as AgentSettings), ...changes };
  const canApply = agent.inMain && run.file.flows[0].id === currentFlow().id && planNodeOf(node.id) !== undefined;

  function fork(): void {
    if (applies) editNode(node.id, (draft) => void (draft.config = withSettings(draft, changes)));
    onClose();
    const outputs = new Map(Object.entries(results).map(([span, text]) => [span, parseJson(text)]));
    attempt(() => runFork(run, point, changes, outputs));
  }

  return (
    <Dialog
      title={t('forkTitle', { node: node.name, number: iteration })}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button
            variant="primary"
            icon={GitFork}
            disabled={Object.values(results).some((text) => tryParseJson(text) === undefined)}
            onClick={fork}
          >
            {t('runFork')}
          </Button>
        </>
      }
    >
      <p className="text-muted">{t('forkHint')}</p>
      {calls.map(({ key, subject, inputs, ending }) => (
        <JsonField
          key={key}
          label={t('resultOf', { tool: subject.name })}
          hint={inputs && JSON.stringify(inputs).slice(0, 200)}
          text={results[key] ?? prettyJson(ending?.output)}
          onChange={(text) => setResults({ ...results, [key]: text })}
        />
      ))}
      <FormRow label={t('systemPrompt')}>
        <TextArea value={systemPrompt} rows={3} onChange={(text) => setChanges({ ...changes, systemPrompt: text })} />
      </FormRow>
      <ModelPicker
        connection={connection}
        model={model}
        onChange={(choice) => setChanges({ ...changes, connection: choice.connection, model: choice.model })}
      />
      {canApply && Object.keys(changes).length > 0 && (
        <Checkbox label={t('applyToFlow')} checked={applies} onChange={setApplies} />
      )}
    </Dialog>
  );
}
