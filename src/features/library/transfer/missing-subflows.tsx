import type { ReactNode } from 'react';
import type { Flow } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { versions } from '../../../storage/versions.ts';
import { Notice } from '../../../ui/notice.tsx';
import { useQuery } from '../../editor/index.ts';
import { bundleForExport } from './export.ts';
import { gapsOf } from './gaps.ts';
import { t } from './messages.ts';

/** Names the subflows that a file or a link of this flow would lack. */
export function MissingSubflows({ flow }: { flow: Flow }): ReactNode {
  const missing = useQuery(versions, async () => (await gapsOf(await bundleForExport(flow))).subflows);
  if (!missing?.length) return null;
  return (
    <Notice tone="warning">
      {t('incomplete')}
      <ul className="wrap-anywhere">
        {missing.map((failure, index) => (
          <li key={index}>{describeFailure(failure)}</li>
        ))}
      </ul>
    </Notice>
  );
}
