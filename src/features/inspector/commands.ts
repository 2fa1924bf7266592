import { Terminal } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { openCurlDialog } from '../canvas/index.ts';
import type { Command } from '../editor/index.ts';

const t = defineMessages({
  group: ['Import', '导入'],
  curl: ['New HTTP node from cURL…', '从 cURL 新建 HTTP 节点…'],
});

export function commands(): Command[] {
  return [{ id: 'curl', label: t('curl'), group: t('group'), icon: Terminal, run: () => openCurlDialog({}) }];
}
