import { Image } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Components } from 'react-markdown';
import { Button } from '../controls/button.tsx';
import { CopyButton } from '../controls/copy-button.tsx';
import { t } from '../messages.ts';

/** Keeps only addresses that lead out of the page by web or mail. A relative one could name a route of the editor. */
export function safeUrl(url: string): string | undefined {
  return /^(?:https?:\/\/|mailto:)/i.test(url) && URL.canParse(url) ? url : undefined;
}

export function CodeBlock({ language, text }: { language: string; text: string }): ReactNode {
  const code = text.replace(/\r?\n$/, '');
  // Split into pieces, so that the browser lays out only the last one again as the block grows.
  const pieces = code.match(/(?:[^\n]*\n){1,40}|[^\n]+/g) ?? [];
  return (
    <div className="rounded-md border bg-subtle">
      <div className="flex items-center justify-between pt-0.5 pr-0.5 pl-2.5 text-xs text-faint select-none">
        <span>{language}</span>
        <CopyButton text={code} />
      </div>
      <pre className="px-2.5 pb-2 text-sm whitespace-pre-wrap">
        {pieces.map((piece, index) => (
          <code key={index} className="block">
            {piece}
          </code>
        ))}
      </pre>
    </div>
  );
}

/** An image's address can carry the conversation to a stranger, so nothing is fetched until the user asks. */
function RemoteImage({ src, alt }: { src: string; alt: string }): ReactNode {
  const [allowed, setAllowed] = useState<string>();
  if (allowed === src) return <img src={src} alt={alt} referrerPolicy="no-referrer" />;
  return (
    <Button
      size="sm"
      icon={Image}
      title={src}
      className="max-w-full align-middle"
      onClick={(event) => {
        event.preventDefault();
        setAllowed(src);
      }}
    >
      <span className="truncate">
        {t('loadImage', { host: new URL(src).host })}
        {alt && ` · ${alt}`}
      </span>
    </Button>
  );
}

export const elements: Components = {
  a: ({ href, children, node }) => {
    if (node && 'dataFootnoteBackref' in node.properties) return null;
    return href ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      children
    );
  },
  img: ({ src, alt = '' }) => (src ? <RemoteImage src={src} alt={alt} /> : alt),
  input: ({ checked }) => (
    <input type="checkbox" disabled checked={checked} aria-label={t(checked ? 'taskDone' : 'taskOpen')} />
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return <CodeBlock language={String(code.properties.className ?? '').replace('language-', '')} text={text} />;
  },
};
