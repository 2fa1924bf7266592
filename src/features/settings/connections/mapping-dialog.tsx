import { useState, type ReactNode } from 'react';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { t } from '../messages.ts';
import { ConnectionSelect } from './connection-select.tsx';

interface MappingDialogProps {
  names: string[];
  namesModels: boolean;
  /** An empty target is the default connection. */
  onClose: (mapping?: { targets: Map<string, string>; keepModels: boolean }) => void;
}

export function MappingDialog({ names, namesModels, onClose }: MappingDialogProps): ReactNode {
  const [targets, setTargets] = useState(() => new Map(names.map((name) => [name, ''])));
  const [keepModels, setKeepModels] = useState(false);
  return (
    <Dialog
      title={t('mapTitle')}
      size="sm"
      onClose={onClose}
      confirm={{ children: t('continue'), onClick: () => onClose({ targets, keepModels }) }}
    >
      <p className="text-muted">{t('mapIntro')}</p>
      {[...targets].map(([name, target]) => (
        <FormRow key={name} label={name}>
          <ConnectionSelect
            value={target}
            more={[{ value: name, label: t('keepName') }]}
            onChange={(next) => setTargets((current) => new Map(current).set(name, next))}
          />
        </FormRow>
      ))}
      {namesModels && <Checkbox checked={keepModels} onChange={setKeepModels} label={t('keepModels')} />}
    </Dialog>
  );
}
