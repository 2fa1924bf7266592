import type { ReactNode } from 'react';
import { connectionDefaults } from '../../../adapters/models/connection.ts';
import { presetOf } from '../../../adapters/models/presets.ts';
import { limits } from '../../../core/limits.ts';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { NumberInput } from '../../../ui/controls/number-input.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { Section } from '../../../ui/section.tsx';
import { t } from '../messages.ts';
import type { Draft, Faults } from './connection-draft.ts';

interface ConnectionOptionsProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  faults: Faults;
}

export function ConnectionOptions({ draft, change, faults }: ConnectionOptionsProps): ReactNode {
  const usualIdleMs = presetOf(draft).idleTimeoutMs ?? connectionDefaults.idleTimeoutMs;
  return (
    <Section
      title={t('advanced')}
      defaultOpen={Boolean(faults.headers || faults.body)}
      className="-mx-3 -my-2 border-b-0"
    >
      <div className="flex gap-2 *:flex-1">
        <FormRow label={t('api')}>
          <Select
            value={draft.api ?? ''}
            onChange={(api) => change({ api: api || undefined })}
            options={[
              { value: '', label: t('automatic') },
              { value: 'chat', label: t('chatApi') },
              { value: 'responses', label: t('responsesApi') },
            ]}
          />
        </FormRow>
        <FormRow label={t('maxRequests')}>
          <NumberInput
            integer
            min={1}
            value={draft.maxRequests}
            placeholder={String(limits.modelRequests)}
            onChange={(maxRequests) => change({ maxRequests })}
          />
        </FormRow>
        <FormRow label={t('maxRetries')}>
          <NumberInput
            integer
            min={0}
            value={draft.maxRetries}
            placeholder={String(connectionDefaults.maxRetries)}
            onChange={(maxRetries) => change({ maxRetries })}
          />
        </FormRow>
        <FormRow label={t('idleSeconds')}>
          <NumberInput
            integer
            min={1}
            value={draft.idleTimeoutMs && draft.idleTimeoutMs / 1000}
            placeholder={String(usualIdleMs / 1000)}
            onChange={(seconds) => change({ idleTimeoutMs: seconds && seconds * 1000 })}
          />
        </FormRow>
      </div>
      <FormRow label={t('headers')} hint={t('headersHint')} error={faults.headers}>
        <TextArea value={draft.headers} spellCheck={false} onChange={(headers) => change({ headers })} />
      </FormRow>
      <FormRow label={t('body')} hint={t('bodyHint')} error={faults.body}>
        <TextArea
          value={draft.body}
          placeholder='{"top_p": 0.9}'
          spellCheck={false}
          onChange={(body) => change({ body })}
        />
      </FormRow>
    </Section>
  );
}
