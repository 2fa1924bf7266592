import { Fragment, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { newId } from '../../core/new-id.ts';
import { conversations, listConversations } from '../../storage/conversations.ts';
import { chatStoreOf } from '../../workspace/chat/chat-state.ts';
import { transcriptOf } from '../../workspace/chat/transcript.ts';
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
      <Fragment key={transcript.id}>
        <TurnList transcript={transcript} />
        <Composer transcript={transcript} />
      </Fragment>
    </>
  );
}
