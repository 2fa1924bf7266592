import type { ConversationRecord, TurnRecord } from '../../storage/conversations.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { download } from '../../ui/download.ts';
import { saveName } from '../library/transfer/save-name.ts';
import { withoutSecrets } from '../settings/without-secrets.ts';
import { t as traceText } from '../trace/messages.ts';
import { t } from './messages.ts';
import { toConversation } from './send.ts';

/** In the form that the library continues a conversation from. */
export function exportJson({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): void {
  const conversation = withoutSecrets({ title, ...toConversation(id, turns) });
  download(`${saveName(title)}.json`, JSON.stringify(conversation, null, 2), 'application/json');
}

export function exportMarkdown({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): void {
  const parts = toConversation(id, turns).turns.flatMap(({ message, answer }, index) => {
    const { demo, error, status } = turns[index]!;
    const ending = error ? describeFailure(error) : traceText(status);
    return [`## ${t('you')}`, message, `## ${demo ? traceText('demo') : t('answer')}`, answer ?? `> ${ending}`];
  });
  const text = `${[`# ${title.replace(/\s+/g, ' ')}`, ...parts].join('\n\n')}\n`;
  download(`${saveName(title)}.md`, withoutSecrets(text), 'text/markdown');
}
