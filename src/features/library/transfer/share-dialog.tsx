import { useEffect, useState, type ReactNode } from 'react';
import { packFitting } from '../../../adapters/flow-file/link.ts';
import { toFailure, type Failure } from '../../../core/failure.ts';
import { filesIn } from '../../../core/files/file.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { CopyButton } from '../../../ui/controls/copy-button.tsx';
import { TextInput } from '../../../ui/controls/text-input.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { reviewFile } from '../../secrets/index.ts';
import { exportFlow } from '../commands.ts';
import { bundleForExport, withFiles } from './export.ts';
import { HeldFiles } from './held-files.tsx';
import { t } from './messages.ts';
import { MissingSubflows } from './missing-subflows.tsx';

type Link = { address: string; flows: FlowFile['flows']; leftOut: string };

/**
 * Undefined if the user backed out. Saved tests are left out: they hold recordings of real runs, which a link would
 * hide from whoever sends it.
 */
async function linkTo(flow: Flow): Promise<Link | undefined> {
  const file = await bundleForExport(flow);
  const flows = file.flows.map(({ tests: _tests, evaluation: _evaluation, ...rest }) => rest) as FlowFile['flows'];
  const reviewed = await reviewFile({ ...file, flows }, 'link');
  if (!reviewed) return undefined;
  const fitted = await packFitting(await withFiles(reviewed));
  const leftOut = filesIn(fitted.flows).length === 0 ? filesIn(flows) : [];
  return {
    address: `${location.origin}${location.pathname}#share=${fitted.packed}`,
    flows: fitted.flows,
    leftOut: leftOut.map(({ name }) => name).join(', '),
  };
}

export function ShareDialog({ flow, onClose }: { flow: Flow; onClose: () => void }): ReactNode {
  const [link, setLink] = useState<Link | Failure>();
  useEffect(() => {
    void linkTo(flow)
      .catch(toFailure)
      .then((made) => (made ? setLink(made) : onClose()));
  }, [flow, onClose]);
  if (!link) return null;
  const exportButton = (
    <Button onClick={() => (onClose(), attempt(() => exportFlow(flow)))}>{t('exportInstead')}</Button>
  );
  return (
    <Dialog title={t('shareTitle', { name: flow.name })} onClose={onClose}>
      {'address' in link ? (
        <>
          <div className="flex gap-1">
            <TextInput
              aria-label={t('link')}
              readOnly
              value={link.address}
              onFocus={({ target }) => {
                target.select();
                // Selecting scrolls to the end, which does not look like a link.
                requestAnimationFrame(() => target.scrollTo(0, 0));
              }}
            />
            <CopyButton text={link.address} />
          </div>
          <p className="text-sm text-faint">{t('linkHint')}</p>
          <HeldFiles flows={link.flows} />
          {link.leftOut && (
            <Notice tone="warning" action={exportButton}>
              {t('withoutSamples', { names: link.leftOut })}
            </Notice>
          )}
          <MissingSubflows flow={flow} />
        </>
      ) : (
        <Notice tone="warning" action={exportButton}>
          {describeFailure(link)}
        </Notice>
      )}
    </Dialog>
  );
}
