import { Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { languageNames, setLanguage, useLanguageChoice, type LanguageChoice } from '../../i18n/language.ts';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { setTheme, useTheme } from '../../ui/theme.ts';
import { t } from './messages.ts';

export function GeneralPanel(): ReactNode {
  return (
    <div className="flex max-w-80 flex-col gap-4">
      <FormRow label={t('language')}>
        <Select<LanguageChoice>
          value={useLanguageChoice()}
          onChange={(choice) => void setLanguage(choice)}
          options={[
            { value: 'browser', label: t('browserLanguage') },
            { value: 'en', label: languageNames.en },
            { value: 'zh', label: languageNames.zh },
          ]}
        />
      </FormRow>
      <FormRow label={t('theme')}>
        <Segmented
          value={useTheme()}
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
