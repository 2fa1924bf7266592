import type { ReactNode } from 'react';
import type { AppTexts } from '../../core/flow/types.ts';
import { linesOf } from '../../core/text.ts';
import { FormRow, Hint } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { Section } from '../../ui/section.tsx';
import { edit } from '../../workspace/document.ts';
import { useFlow } from '../editor/index.ts';
import { useDraft } from '../forms/index.ts';
import { t } from './messages.ts';

function change<Key extends keyof AppTexts>(key: Key, value: NonNullable<AppTexts[Key]>): void {
  edit((flow) => {
    const app = { ...flow.app, [key]: value };
    if (value.length === 0) delete app[key];
    if (Object.keys(app).length > 0) flow.app = app;
    else delete flow.app;
  }, `app ${key}`);
}

/** What the flow's app page says. It belongs to the flow, and is edited at the trigger, beside the fields. */
export function AppTextsSection({ isChat }: { isChat: boolean }): ReactNode {
  const name = useFlow((flow) => flow.name);
  const { title = '', greeting = '', suggestions = [] } = useFlow(({ app }) => app) ?? {};
  const [lines, setLines] = useDraft(suggestions, () => suggestions.join('\n'));
  return (
    <Section title={t('appPage')} defaultOpen={false}>
      <Hint>{t('appPageHint')}</Hint>
      <FormRow label={t('appTitle')}>
        <TextInput value={title} placeholder={name} onChange={(text) => change('title', text)} />
      </FormRow>
      <FormRow label={t('greeting')}>
        <TextArea value={greeting} onChange={(text) => change('greeting', text)} />
      </FormRow>
      {isChat && (
        <FormRow label={t('suggestions')} hint={t('suggestionsHint')}>
          <TextArea
            value={lines}
            onChange={(text) => {
              setLines(text, linesOf(text));
              change('suggestions', linesOf(text));
            }}
          />
        </FormRow>
      )}
    </Section>
  );
}
