import { Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { Select } from '../../ui/controls/select.tsx';
import {
  languageNames,
  setLanguage,
  setTheme,
  themeChoice,
  languageChoice,
  type LanguageChoice,
} from '../../workspace/appearance.ts';
import { t } from './messages.ts';

export function GeneralPanel(): ReactNode {
  return (
    <div className="flex max-w-80 flex-col gap-4">
      <FormRow label={t('language')}>
        <Select<LanguageChoice>
          value={useStore(languageChoice)}
          onChange={setLanguage}
          options={[
            { value: 'browser', label: t('browserLanguage') },
            { value: 'en', label: languageNames.en },
            { value: 'zh', label: languageNames.zh },
          ]}
        />
      </FormRow>
      <FormRow label={t('theme')}>
        <Segmented
          value={useStore(themeChoice)}
          onChange={setTheme}
          options={[
            { value: 'system', label: t('system'), icon: Monitor },
            { value: 'light', label: t('light'), icon: Sun },
            { value: 'dark', label: t('dark'), icon: Moon },
          ]}
        />
      </FormRow>
    </div>
  );
}
