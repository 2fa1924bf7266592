import { useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { FileValue } from '../../core/files/file.ts';
import { newId } from '../../core/new-id.ts';
import { conversations, listConversations } from '../../storage/conversations.ts';
import { DropCover } from '../../ui/files/attachments.tsx';
import { useAttachments } from '../../ui/files/use-attachments.ts';
import { chatStoreOf, messageBox } from '../../workspace/chat/chat-state.ts';
import { transcriptOf, type Transcript } from '../../workspace/chat/transcript.ts';
import { addAttachment } from '../../workspace/files.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { Composer } from './composer.tsx';
import { Header } from './header.tsx';
import { TurnList } from './turn-list.tsx';

export function ChatPanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const all = useQuery(conversations, () => listConversations(flowId), flowId);
  const chosen = useStore(chatStoreOf(flowId), ({ conversationId }) => conversationId);
  // Chosen once, so that a turn in another tab does not change the conversation under the user.
  const [latest, setLatest] = useState<string>();
  if (all && !latest) setLatest(all[0]?.id ?? newId());
  if (!all || !latest) return null;
  const transcript = transcriptOf(flowId, chosen ?? latest);
  return (
    <>
      {all.length > 0 && <Header all={all} transcript={transcript} />}
      <Conversation key={transcript.id} transcript={transcript} />
    </>
  );
}

const noFiles: FileValue[] = [];

function Conversation({ transcript }: { transcript: Transcript }): ReactNode {
  const chatStore = chatStoreOf(transcript.flowId);
  const area = useRef<HTMLDivElement>(null);
  const files = useStore(chatStore, (state) => state.files ?? noFiles);
  function change(next: FileValue[]): void {
    chatStore.setState({ files: next });
    if (area.current?.contains(document.activeElement)) messageBox.current?.focus();
  }
  const attachments = useAttachments(files, change, { store: addAttachment });
  return (
    <div ref={area} {...attachments.handlers} className="relative flex min-h-0 flex-1 flex-col">
      <TurnList transcript={transcript} />
      <Composer transcript={transcript} attachments={attachments} />
      <DropCover attachments={attachments} />
    </div>
  );
}
