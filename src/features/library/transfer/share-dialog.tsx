import type { ReactNode } from 'react';
import { toFailure, type Failure } from '../../../core/failure.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { versions } from '../../../storage/versions.ts';
import { Button } from '../../../ui/button.tsx';
import { CopyButton } from '../../../ui/copy-button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { TextInput } from '../../../ui/text-input.tsx';
import { attempt } from '../../editor/report.ts';
import { useQuery } from '../../editor/use-query.ts';
import { exportFlow } from '../commands.ts';
import { bundleForExport, withoutAnySecret } from './export.ts';
import { packLink } from './link.ts';
import { t } from './messages.ts';

/** Saved tests are left out: they hold recordings of real runs, which a link would hide from whoever sends it. */
async function linkTo(flow: Flow): Promise<string> {
  const file = await bundleForExport(flow);
  const flows = file.flows.map(({ tests: _tests, ...rest }) => rest) as FlowFile['flows'];
  return `${location.origin}${location.pathname}#share=${await packLink(await withoutAnySecret({ ...file, flows }))}`;
}

export function ShareDialog({ flow, onClose }: { flow: Flow; onClose: () => void }): ReactNode {
  const link = useQuery<string | Failure>(versions, () => linkTo(flow).catch(toFailure));
  if (!link) return null;
  return (
    <Dialog title={t('shareTitle', { name: flow.name })} onClose={onClose}>
      {typeof link === 'string' ? (
        <>
          <div className="flex gap-1">
            <TextInput aria-label={t('link')} readOnly value={link} onFocus={({ target }) => target.select()} />
            <CopyButton text={link} />
          </div>
          <p className="text-sm text-faint">{t('linkHint')}</p>
        </>
      ) : (
        <Notice
          tone="warning"
          action={<Button onClick={() => (onClose(), attempt(() => exportFlow(flow)))}>{t('exportInstead')}</Button>}
        >
          {describeFailure(link)}
        </Notice>
      )}
    </Dialog>
  );
}
