import { describeFailure } from '../../i18n/messages.ts';
import type { ConversationRecord, TurnRecord } from '../../storage/conversations.ts';
import { toConversation } from '../../workspace/chat/send.ts';
import { download, saveName } from '../../workspace/download.ts';
import { t as traceText } from '../trace/messages.ts';
import { t } from './messages.ts';

async function reviewed<T>(conversation: T): Promise<T | undefined> {
  return (await import('../secrets/review.ts')).reviewRecord(conversation, 'conversation');
}

/** In the form that the library continues a conversation from. */
export async function exportJson({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): Promise<void> {
  const conversation = await reviewed({ title, ...toConversation(id, turns) });
  if (conversation)
    download(`${saveName(conversation.title)}.json`, JSON.stringify(conversation, null, 2), 'application/json');
}

export async function exportMarkdown({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): Promise<void> {
  const parts = toConversation(id, turns).turns.flatMap(({ message, answer }, index) => {
    const { demo, error, status } = turns[index]!;
    const ending = error ? describeFailure(error) : traceText(status);
    return [`## ${t('you')}`, message, `## ${demo ? traceText('demo') : t('answer')}`, answer ?? `> ${ending}`];
  });
  const [heading, ...rest] = (await reviewed([title.replace(/\s+/g, ' '), ...parts])) ?? [];
  if (heading !== undefined)
    download(`${saveName(heading)}.md`, `# ${[heading, ...rest].join('\n\n')}\n`, 'text/markdown');
}
