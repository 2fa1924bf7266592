import { FlaskConical, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { FlowError } from '../core/failure.ts';
import type { AppDescription } from '../runtime/app/wire.ts';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/controls/button.tsx';
import { AppPage } from './app-page.tsx';
import { errors } from './errors.ts';
import { isFramed } from './frame.ts';
import { t } from './messages.ts';
import { SignIn } from './screens.tsx';
import { ask, hasToken, root, serverBackend, setToken, TokenNeeded } from './server.ts';
import { Session } from './session.ts';

/** Draws the page. It is called anew when the language changes. */
export type Screen = () => ReactNode;

/** Asks for the token until the server lets this page in. */
async function enter(asOwner: boolean, show: (screen: Screen) => void): Promise<AppDescription> {
  for (let tries = 0; ; tries++) {
    try {
      const app = await ask<AppDescription>('app');
      if (!asOwner || app.role === 'owner') return app;
    } catch (error) {
      if (!(error instanceof TokenNeeded)) throw error;
    }
    // Inside another site's page, nobody can see whom they would be giving the token to.
    if (isFramed) throw new FlowError(errors.notPublic());
    const refused = hasToken();
    setToken(null);
    setToken(await new Promise<string>((done) => show(() => <SignIn key={tries} refused={refused} onToken={done} />)));
  }
}

export async function openServed(show: (screen: Screen) => void): Promise<Screen> {
  const asOwner = location.pathname.endsWith('/approvals');
  if (asOwner && isFramed) throw new FlowError(errors.ownerFramed());
  const app = await enter(asOwner, show);
  if (asOwner) {
    const { OwnerPage } = await import('./owner-page.tsx');
    return () => <OwnerPage title={app.title} />;
  }
  const Tools = (): ReactNode => (
    <>
      {app.demo && (
        <Badge icon={FlaskConical} title={t('demoHint')}>
          {t('demo')}
        </Badge>
      )}
      {app.role === 'owner' && !isFramed && (
        <IconButton icon={Inbox} label={t('owner')} onClick={() => location.assign(new URL('approvals', root))} />
      )}
    </>
  );
  // The owner's conversations are not a visitor's, though both may use this browser.
  const session = new Session(serverBackend({ ...app, id: `${app.role} ${root.pathname}${app.id}` }, Tools));
  return () => <AppPage session={session} />;
}
