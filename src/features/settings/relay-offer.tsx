import { Route } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Failure } from '../../core/failure.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { tokenStore } from '../../workspace/local/token.ts';
import { attempt } from '../../workspace/notices.ts';
import { webOrigin } from '../../workspace/settings/origins.ts';

const t = defineMessages({
  allow: ['Allow {origin} through the local relay', '允许 {origin} 通过本地中转'],
  allowed: ['{origin} now goes through the local relay. Try again.', '{origin} 现在经由本地中转。请重试。'],
  mayHaveArrived: [
    'If the request changes something, check first: the server may have received it.',
    '如果该请求会修改数据，请先检查：服务器可能已经收到了它。',
  ],
  hosted: [
    'To use the local relay, run this and open the address that it prints:',
    '如需使用本地中转，请运行以下命令，并打开它输出的地址：',
  ],
});

/** The failure, this one or one that caused it, in which a browser could not reach a server. */
export function blockedIn(failure: Failure): Failure | undefined {
  const { code, values } = failure;
  if (/^network\.(cors|preflight|noAnswer|mixedContent)$|^model\.(blocked|insecure|localDown)$/.test(code))
    return failure;
  return typeof values.cause === 'object' ? blockedIn(values.cause) : undefined;
}

/** The cure for a server that refuses browsers. It only allows: sending again is left to the user. */
export function RelayOffer({ failure }: { failure: Failure | undefined }): ReactNode {
  const isServed = useStore(tokenStore, Boolean);
  const [allowedFor, setAllowedFor] = useState<Failure>();
  const blocked = failure && blockedIn(failure);
  const address = blocked?.values.origin ?? blocked?.values.url;
  const origin = typeof address === 'string' && webOrigin(address);
  // A host may hold characters that a shell would act on.
  if (!origin || /[^\w.:/[\]-]/.test(origin)) return null;
  if (!isServed)
    return (
      <p className="mt-2">
        {t('hosted')} <code className="font-mono text-sm select-all">tabloom --relay {origin}</code>
      </p>
    );
  if (allowedFor === blocked)
    return (
      <p role="status" className="mt-2 font-medium">
        {t('allowed', { origin })} {blocked?.code.startsWith('network.') && t('mayHaveArrived')}
      </p>
    );
  const allow = async (): Promise<void> => {
    await (await import('../../workspace/local/relay.ts')).allowOrigin(origin);
    setAllowedFor(blocked);
  };
  return (
    <div className="mt-2">
      <Button
        size="sm"
        icon={Route}
        className="h-auto! min-h-6 max-w-full py-0.5 text-left whitespace-normal!"
        onClick={() => attempt(allow)}
      >
        {t('allow', { origin })}
      </Button>
    </div>
  );
}
