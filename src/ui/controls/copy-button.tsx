import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import { toast } from '../overlays/toast.tsx';
import { IconButton } from './button.tsx';

/** Give a function for text that is costly to make. */
export function CopyButton({
  text,
  label = t('copy'),
  className,
}: {
  text: string | (() => string);
  label?: string;
  className?: string;
}): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast(t('copyRefused'), { tone: 'danger' });
    }
  }

  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? t('copied') : label}
      className={className}
      onClick={() => void copy()}
    />
  );
}
