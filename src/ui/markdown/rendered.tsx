import { memo, useEffect, useMemo, useState, type ReactNode } from 'react';
import ReactMarkdown, { type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { t } from '../messages.ts';
import { splitBlocks } from './blocks.ts';
import { CodeBlock, elements, safeUrl } from './elements.tsx';

/** How many characters are parsed in one task. */
const STEP = 1000;

/** HTML is read as ordinary text, so that `List<T>` shows and the Markdown after a tag still renders. */
function withoutHtml(this: { data: () => object }): void {
  const data: { micromarkExtensions?: object[] } = this.data();
  (data.micromarkExtensions ??= []).push({ disable: { null: ['htmlFlow', 'htmlText'] } });
}

// A single tilde marks a range, as in 3~5 days, far more often than a deletion.
const plugins: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly, withoutHtml];

export const Prose = memo(function Prose({ source, unfinished }: { source: string; unfinished?: boolean }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={plugins}
      remarkRehypeOptions={{ footnoteLabel: t('footnotes') }}
      components={elements}
      urlTransform={safeUrl}
    >
      {unfinished
        ? remend(source, { katex: false, inlineKatex: false, htmlTags: false, linkMode: 'text-only' })
        : source}
    </ReactMarkdown>
  );
});

const Code = memo(CodeBlock);

export default function Rendered({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const blocks = useMemo(() => splitBlocks(text), [text]);
  const [reach, setReach] = useState(STEP);
  const behind = reach < text.length;
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(() => setReach(reach + STEP));
    return () => clearTimeout(timer);
  }, [behind, reach]);

  return blocks.map(({ start, source, code }, index) => {
    if (start > reach) return null;
    return code ? (
      <Code key={start} {...code} />
    ) : (
      <Prose key={start} source={source} unfinished={streaming && index === blocks.length - 1} />
    );
  });
}
