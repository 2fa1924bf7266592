import { useMemo, type ReactNode } from 'react';
import { keepFile } from '../core/files/keep.ts';
import { FileAccess, type Access } from '../ui/files/access.ts';
import { Chat } from './chat.tsx';
import { ConversationButtons } from './conversations.tsx';
import { Form } from './form.tsx';
import { Header } from './header.tsx';
import type { Session } from './session.ts';

export function AppPage({ session }: { session: Session }): ReactNode {
  const { app, files, Tools } = session.backend;
  const access = useMemo(
    (): Access => ({ add: (file) => keepFile(files, file), read: ({ id }) => files.get(id) }),
    [files],
  );
  return (
    <FileAccess value={access}>
      <div className="flex h-full flex-col">
        <Header title={app.title}>
          <Tools />
          {app.chat && <ConversationButtons session={session} />}
        </Header>
        {app.chat ? <Chat session={session} /> : <Form session={session} />}
      </div>
    </FileAccess>
  );
}
