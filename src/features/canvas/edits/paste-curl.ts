import { isCurl } from '../../../adapters/api-import/curl.ts';
import type { Position } from '../../../core/flow/types.ts';
import { toast } from '../../../ui/overlays/toast.tsx';
import { openOverlay } from '../../editor/overlays.tsx';
import { CurlDialog } from '../../inspector/api-import/curl-dialog.tsx';
import { m } from '../menu-messages.ts';

export async function pasteCurl(pasted: string, position?: Position): Promise<void> {
  if (isCurl(pasted)) await openOverlay(async () => CurlDialog, { pasted, position });
  else toast(m('nothingToPaste'));
}
