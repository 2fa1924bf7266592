import { isCurl } from '../../adapters/http/curl.ts';
import type { Position } from '../../core/flow/types.ts';
import { toast } from '../../ui/toast.tsx';
import { configFromCurl } from '../inspector/curl-import.ts';
import { addNode } from './actions.ts';
import { m } from './menu-messages.ts';

export async function pasteCurl(text: string, position?: Position): Promise<void> {
  if (isCurl(text)) addNode({ kind: 'http', config: await configFromCurl(text) }, { position });
  else toast(m('nothingToPaste'));
}
