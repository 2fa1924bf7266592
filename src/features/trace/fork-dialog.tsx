import { GitFork } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Program } from '../../core/flow/program.ts';
import { sameJson, type Json } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { planFork } from '../../runtime/recording/reuse-plan.ts';
import { nodeBehind, withSettings, type AgentSettings, type ForkPoint } from '../../runtime/runs/fork.ts';
import { resultSchema } from '../../runtime/runs/result-schema.ts';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { planNodeOf } from '../../workspace/analysis.ts';
import { currentFlow, editNode } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { runFork } from '../../workspace/runs/rerun.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { describeRepeats } from '../runs/index.ts';
import { ModelPicker } from '../settings/index.ts';
import { t } from './debugger-messages.ts';
import { editedResult, ResultField } from './result-field.tsx';
import { resultOf } from './spans.ts';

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
  const [results, setResults] = useState(new Map<string, Json | undefined>());
  const [program] = useState(() => new Program(run.file, kinds));
  const [repeats] = useState(() => describeRepeats(run, planFork(run, agent.key, iteration)));
  const [applies, setApplies] = useState(false);
  const settings = { ...(node.config as AgentSettings), ...changes };
  const { prompts = [], resources: { connection, model } = {} } = kinds.get(node.kind) ?? {};
  // The other prompts are in the messages that the fork goes on from.
  const systemPrompts = prompts.filter(({ section, isSystem }) => isSystem && section === 'config');
  const canApply = agent.inMain && run.file.flows[0].id === currentFlow().id && planNodeOf(node.id) !== undefined;

  function fork(): void {
    if (applies) editNode(node.id, (draft) => void (draft.config = withSettings(draft, changes)));
    onClose();
    const edited = calls.flatMap((call): [string, Json][] => {
      const result = results.get(call.key);
      return result === undefined || sameJson(result, resultOf(call)) ? [] : [[call.key, result]];
    });
    attempt(() => runFork(run, point, changes, new Map(edited)));
  }

  return (
    <Dialog
      title={t('forkTitle', { node: node.name, number: iteration })}
      onClose={onClose}
      confirm={{
        children: t('runFork'),
        icon: GitFork,
        disabled: [...results.values()].includes(undefined),
        onClick: fork,
      }}
    >
      <p className="text-muted">
        {t('forkHint')} {repeats}
      </p>
      {calls.map((call) => (
        <ResultField
          key={call.key}
          label={t('resultOf', { tool: call.subject.name })}
          hint={call.inputs && JSON.stringify(call.inputs).slice(0, 200)}
          result={resultOf(call)}
          schema={resultSchema(program, call, resultOf(call))}
          onChange={(edit) => setResults(new Map(results).set(call.key, editedResult(edit)))}
        />
      ))}
      {systemPrompts.map(({ key }) => (
        <FormRow key={key} label={t('systemPrompt')}>
          <TextArea value={settings[key] ?? ''} rows={3} onChange={(text) => setChanges({ ...changes, [key]: text })} />
        </FormRow>
      ))}
      {connection && model && (
        <ModelPicker
          connection={settings[connection]}
          model={settings[model]}
          onChange={(choice) => setChanges({ ...changes, [connection]: choice.connection, [model]: choice.model })}
        />
      )}
      {canApply && Object.keys(changes).length > 0 && (
        <Checkbox label={t('applyToFlow')} checked={applies} onChange={setApplies} />
      )}
    </Dialog>
  );
}
