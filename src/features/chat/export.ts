import { filesOfConversation } from '../../core/agent/conversation.ts';
import { packFiles } from '../../core/files/carry.ts';
import { describeValue } from '../../core/files/file.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { ConversationRecord, TurnRecord } from '../../storage/conversations.ts';
import { pageFiles } from '../../storage/files.ts';
import { toConversation } from '../../workspace/chat/send.ts';
import { download, saveName } from '../../workspace/download.ts';
import { reviewRecord } from '../secrets/index.ts';
import { t as traceText } from '../trace/index.ts';
import { describeAnswer, t as waitingText } from '../waiting/index.ts';
import { t } from './messages.ts';

/** In the form that the library continues a conversation from. */
export async function exportJson({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): Promise<void> {
  const conversation = await reviewRecord({ title, ...toConversation(id, turns) }, 'conversation');
  if (!conversation) return;
  const contents = await packFiles(pageFiles, filesOfConversation(conversation));
  const whole = { ...conversation, ...(Object.keys(contents).length > 0 && { contents }) };
  download(`${saveName(conversation.title)}.json`, JSON.stringify(whole, null, 2), 'application/json');
}

export async function exportMarkdown({ id, title }: ConversationRecord, turns: readonly TurnRecord[]): Promise<void> {
  const parts = toConversation(id, turns).turns.flatMap(({ message, files, answer }, index) => {
    const { demo, error, status, exchanges = [] } = turns[index]!;
    const ending = error ? describeFailure(error) : traceText(status);
    const asked = exchanges.flatMap((each) => [
      `## ${waitingText('question')}`,
      each.question,
      `## ${t('you')}`,
      describeAnswer(each.answer),
    ]);
    return [
      `## ${t('you')}`,
      message,
      ...(files ? [t('attached', { names: describeValue(files) })] : []),
      ...asked,
      `## ${demo ? traceText('demo') : t('answer')}`,
      answer ?? `> ${ending}`,
    ];
  });
  const [heading, ...rest] = (await reviewRecord([title.replace(/\s+/g, ' '), ...parts], 'conversation')) ?? [];
  if (heading !== undefined)
    download(`${saveName(heading)}.md`, `# ${[heading, ...rest].join('\n\n')}\n`, 'text/markdown');
}
