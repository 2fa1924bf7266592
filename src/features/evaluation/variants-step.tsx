import { Cpu, History, MessageSquareText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PromptPlace, VariantSpec } from '../../storage/evaluations.ts';
import { findRecord, flows } from '../../storage/flows.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { currentProgram, planNodeOf } from '../../workspace/analysis.ts';
import { mostVariants } from '../../workspace/evaluation/setup.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { ModelChoice } from '../tests/index.ts';
import { labelOf, VariantName } from './figures.tsx';
import { t } from './messages.ts';
import { Step } from './step.tsx';

function promptsOfFlow(): (PromptPlace & { text: string })[] {
  return currentProgram().main.nodes.flatMap(({ node, kind, active }) =>
    ((active && kind?.prompts) || []).flatMap(({ section, key }) => {
      // An input that is not set is a tool's parameter, which its caller writes.
      const text = node[section][key] ?? (section === 'config' && '');
      return typeof text === 'string' ? { nodeId: node.id, section, key, text } : [];
    }),
  );
}

function describePlace({ nodeId, section, key }: PromptPlace): string {
  const planned = planNodeOf(nodeId);
  const declared = planned?.kind?.prompts?.find((each) => each.section === section && each.key === key);
  return t(declared?.isSystem ? 'systemPrompt' : 'userPrompt', { node: planned?.node.name ?? nodeId });
}

interface VariantsStepProps {
  variants: VariantSpec[];
  onChange: (variants: VariantSpec[]) => void;
}

export function VariantsStep({ variants, onChange }: VariantsStepProps): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const record = useQuery(flows, () => findRecord(flowId), flowId);
  const isFull = variants.length >= mostVariants;
  const add = (spec: VariantSpec): void => onChange([...variants, spec]);
  const number = 1 + Math.max(0, ...variants.map((spec) => (spec.type === 'prompt' ? spec.number : 0)));
  const prompts = promptsOfFlow().map((prompt) => ({
    label: describePlace(prompt),
    onSelect: () => add({ type: 'prompt', number, ...prompt }),
  }));
  const versions = (record?.versions ?? [])
    .filter(({ version }) => !variants.some((spec) => spec.type === 'version' && spec.version === version))
    .map(({ version }) => ({ label: t('version', { version }), onSelect: () => add({ type: 'version', version }) }))
    .reverse();
  return (
    <Step number={3} title={t('variants')} hint={t('variantsHint')} count={variants.length}>
      <ul className="flex flex-col gap-2">
        {variants.map((spec, index) => (
          <li key={index} className="flex flex-col gap-2 rounded-lg border p-2">
            <div className="flex h-6 items-center justify-between gap-2">
              <VariantName index={index} spec={spec} />
              {spec.type === 'draft' ? (
                <span className="truncate text-sm text-faint">{t('draftHint')}</span>
              ) : (
                <IconButton
                  size="sm"
                  icon={X}
                  label={t('removeVariant', { name: labelOf(spec) })}
                  onClick={() => onChange(variants.toSpliced(index, 1))}
                />
              )}
            </div>
            {spec.type === 'model' && (
              <ModelChoice
                connection={spec.connection ?? ''}
                model={spec.model ?? ''}
                onChange={({ connection, model }) =>
                  onChange(
                    variants.with(index, {
                      ...spec,
                      connection: connection || undefined,
                      model: model.trim() || undefined,
                    }),
                  )
                }
              />
            )}
            {spec.type === 'prompt' && (
              <FormRow label={t('inPlaceOf', { place: describePlace(spec) })}>
                <TextArea
                  rows={2}
                  maxRows={12}
                  value={spec.text}
                  onChange={(text) => onChange(variants.with(index, { ...spec, text }))}
                />
              </FormRow>
            )}
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-1.5">
        <Button icon={Cpu} disabled={isFull} onClick={() => add({ type: 'model' })}>
          {t('otherModel')}
        </Button>
        <Menu
          items={prompts}
          trigger={
            <Button icon={MessageSquareText} disabled={isFull || prompts.length === 0}>
              {t('otherPrompt')}
            </Button>
          }
        />
        <Menu
          items={versions}
          trigger={
            <Button icon={History} disabled={isFull || versions.length === 0}>
              {t('publishedVersion')}
            </Button>
          }
        />
      </div>
    </Step>
  );
}
