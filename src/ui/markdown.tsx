import { lazy, memo, Suspense, type ReactNode } from 'react';

const Rendered = lazy(() => import('./markdown/rendered.tsx'));

interface MarkdownProps {
  text: string;
  /** More text is coming: marks left open at the end are closed for now. */
  streaming?: boolean;
  className?: string;
}

export const Markdown = memo(function Markdown({ text, streaming = false, className = '' }: MarkdownProps): ReactNode {
  return (
    <div className={`markdown ${className}`}>
      <Suspense
        fallback={text
          .slice(0, 2000)
          .split(/\n{2,}/)
          .map((paragraph, index) => (
            <p key={index}>{paragraph}</p>
          ))}
      >
        <Rendered text={text} streaming={streaming} />
      </Suspense>
    </div>
  );
});
