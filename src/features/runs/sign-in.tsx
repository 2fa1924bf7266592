import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { toFailure, type Failure } from '../../core/failure.ts';
import { defineMessages, describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { askText } from '../../ui/overlays/prompts.tsx';
import { settingsStore } from '../../workspace/settings/store.ts';
import type { FailureNoticeProps } from './failure-notice.tsx';

const t = defineMessages({
  signIn: ['Sign in', '登录'],
  signedIn: ['You are signed in to {address}. Try again.', '已登录 {address}，请重试。'],
  elsewhere: ['Finish signing in, in the window that opened.', '请在打开的窗口中完成登录。'],
  blocked: [
    'The browser blocked the sign-in window. Allow pop-ups for this page.',
    '浏览器拦截了登录窗口。请允许此页面弹出窗口。',
  ],
  clientTitle: ['Sign in with a client ID', '使用客户端 ID 登录'],
  clientId: ['Client ID', '客户端 ID'],
  clientHint: [
    'This server does not let the page register itself. Create a public client there, with the redirect address {redirectUrl}',
    '此服务器不允许页面自行注册。请在那里创建一个公共客户端，重定向地址为 {redirectUrl}',
  ],
});

/** public/sign-in.js passes the answer on through this channel. */
const channelName = 'tabloom.sign-in';

/** Never settles if the user gives up: a sign-in page may cut its window off from this one, which then reads as closed. */
function answerTo(state: string): Promise<URLSearchParams> {
  const channel = new BroadcastChannel(channelName);
  return new Promise((resolve) => {
    channel.onmessage = ({ data }: MessageEvent<{ query?: string }>) => {
      const query = new URLSearchParams(data.query);
      if (query.get('state') !== state) return;
      channel.postMessage({ received: state });
      channel.close();
      resolve(query);
    };
  });
}

/** False if the user backs out. */
async function signInThroughWindow(address: string, challenge: string, clientId?: string): Promise<boolean> {
  // Opened before anything is awaited, since a browser allows it only straight after a click.
  const popup = window.open('', '_blank', 'popup,width=520,height=720');
  if (!popup) throw new Error(t('blocked'));
  const redirectUrl = new URL('sign-in.html', document.baseURI).href;
  function visit(page: URL, state: string): Promise<URLSearchParams> {
    if (popup) {
      // The server chose that page, which must not be able to navigate this one.
      popup.opener = null;
      popup.location.replace(page);
    }
    return answerTo(state);
  }
  try {
    const { signInTo } = await import('../../workspace/settings/sign-ins.ts');
    await signInTo(address, { challenge, redirectUrl, clientId, visit });
    return true;
  } catch (error) {
    popup.close();
    if (toFailure(error).code !== 'mcpClient.needsClient') throw error;
    const message = t('clientHint', { redirectUrl });
    const typed = await askText({ title: t('clientTitle'), label: t('clientId'), message, confirmLabel: t('signIn') });
    return typed !== undefined && signInThroughWindow(address, challenge, typed);
  }
}

interface SignInNoticeProps extends FailureNoticeProps {
  /** The server's refusal, somewhere among the causes of `failure`. */
  refusal: Failure;
  /** Shows why a sign-in failed, with the cure for that. */
  explain: (failure: Failure) => ReactNode;
}

export function SignInNotice({ failure, refusal, explain, action, className }: SignInNoticeProps): ReactNode {
  const { signInAt: address, challenge } = refusal.values as { signInAt: string; challenge: string };
  const [outcome, setOutcome] = useState<'open' | 'done' | Failure>();
  const isStored = useStore(settingsStore, ({ signIns }) => signIns.some((signIn) => signIn.address === address));
  function begin(): void {
    setOutcome('open');
    signInThroughWindow(address, challenge).then(
      (isDone) => setOutcome(isDone ? 'done' : undefined),
      (error: unknown) => setOutcome(toFailure(error)),
    );
  }
  if (outcome === 'done' && isStored)
    return (
      <Notice tone="neutral" className={className} action={action}>
        {t('signedIn', { address })}
      </Notice>
    );
  const actions = (
    <>
      <Button size="sm" variant="primary" onClick={begin}>
        {t('signIn')}
      </Button>
      {action}
    </>
  );
  return (
    <>
      <Notice tone={outcome === 'open' ? 'neutral' : 'danger'} className={className} action={actions}>
        <span className="whitespace-pre-wrap">{outcome === 'open' ? t('elsewhere') : describeFailure(failure)}</span>
      </Notice>
      {typeof outcome === 'object' && explain(outcome)}
    </>
  );
}
