import { openOverlay } from '../../editor/index.ts';
import type { CurlDialogProps } from './curl-dialog.tsx';

export function openCurlDialog(props: Omit<CurlDialogProps, 'onClose'>): Promise<unknown> {
  return openOverlay(async () => (await import('./curl-dialog.tsx')).CurlDialog, props);
}
