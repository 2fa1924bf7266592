import { useState, type ReactNode } from 'react';
import { toFailure, type Failure } from '../../core/failure.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextArea } from '../../ui/text-area.tsx';
import { FailureNotice } from '../runs/failure-notice.tsx';
import { t } from './messages.ts';
import { Hint } from './row.tsx';

interface CurlDialogProps {
  onImport: (command: string) => Promise<void>;
  onClose: () => void;
}

export function CurlDialog({ onImport, onClose }: CurlDialogProps): ReactNode {
  const [command, setCommand] = useState('');
  const [failure, setFailure] = useState<Failure>();
  const submit = (): void => void onImport(command).then(onClose, (error) => setFailure(toFailure(error)));
  const footer = (
    <>
      <Button onClick={() => onClose()}>{t('cancel')}</Button>
      <Button variant="primary" disabled={!command.trim()} onClick={submit}>
        {t('import')}
      </Button>
    </>
  );
  return (
    <Dialog title={t('pasteCurl')} onClose={onClose} footer={footer}>
      <TextArea
        aria-label={t('curlCommand')}
        className="font-mono text-sm"
        rows={8}
        spellCheck={false}
        placeholder="curl https://api.example.com/orders -H 'Accept: application/json'"
        value={command}
        onChange={setCommand}
      />
      <Hint>{t('curlHint')}</Hint>
      {failure && <FailureNotice failure={failure} />}
    </Dialog>
  );
}
