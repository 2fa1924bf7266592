import { Terminal } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { Command } from '../editor/command.ts';
import { openOverlay } from '../editor/overlays.tsx';

const t = defineMessages('inspector-commands', {
  group: ['Import', '导入'],
  curl: ['New HTTP node from cURL…', '从 cURL 新建 HTTP 节点…'],
});

function askForCurl(): Promise<unknown> {
  return openOverlay(async () => (await import('./api-import/curl-dialog.tsx')).CurlDialog, {});
}

export function commands(): Command[] {
  return [{ id: 'curl', label: t('curl'), group: t('group'), icon: Terminal, run: askForCurl }];
}
