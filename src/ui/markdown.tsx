import { memo, type ReactNode } from 'react';
import { onDemand } from './on-demand.tsx';

function Plain({ text }: { text: string }): ReactNode {
  return text
    .slice(0, 2000)
    .split(/\n{2,}/)
    .map((paragraph, index) => <p key={index}>{paragraph}</p>);
}

const Rendered = onDemand<{ text: string; streaming: boolean }>(
  async () => (await import('./markdown/rendered.tsx')).Rendered,
  Plain,
);

interface MarkdownProps {
  text: string;
  /** More text is coming: marks left open at the end are closed for now. */
  streaming?: boolean;
  className?: string;
}

export const Markdown = memo(function Markdown({ text, streaming = false, className = '' }: MarkdownProps): ReactNode {
  return (
    <div className={`markdown ${className}`}>
      <Rendered text={text} streaming={streaming} />
    </div>
  );
});
