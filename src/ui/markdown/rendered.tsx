import { memo, startTransition, useEffect, useMemo, useState, type ReactNode } from 'react';
import ReactMarkdown, { type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { t } from '../messages.ts';
import { splitBlocks, type Block } from './blocks.ts';
import { CodeBlock, elements, safeUrl } from './elements.tsx';

/** How many characters are added to the page at a time. */
const STEP = 1000;
const GROUP_SIZE = 24;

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

interface GroupProps {
  blocks: Block[];
  unfinished: boolean;
}

/** Groups let React and the browser pass over the settled part of a long text in a few steps. */
const Group = memo(
  function Group({ blocks, unfinished }: GroupProps): ReactNode {
    return (
      <div className={blocks.length === GROUP_SIZE ? 'markdown-group markdown-settled' : 'markdown-group'}>
        {blocks.map(({ start, source, code }, index) =>
          code ? (
            <Code key={start} {...code} />
          ) : (
            <Prose key={start} source={source} unfinished={unfinished && index === blocks.length - 1} />
          ),
        )}
      </div>
    );
  },
  (a, b) =>
    a.unfinished === b.unfinished &&
    a.blocks.length === b.blocks.length &&
    a.blocks.every((block, index) => block.source === b.blocks[index]!.source),
);

export default function Rendered({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const blocks = useMemo(() => splitBlocks(text), [text]);
  const [reach, setReach] = useState(STEP);
  const behind = reach < text.length;
  useEffect(() => {
    if (!behind) return;
    const advance = (): void => setReach(reach + STEP);
    // A transition yields between blocks, but every streamed token would restart it.
    const timer = setTimeout(() => (streaming ? advance() : startTransition(advance)));
    return () => clearTimeout(timer);
  }, [behind, reach, streaming]);

  const shown = blocks.filter(({ start }) => start <= reach);
  return Array.from({ length: Math.ceil(shown.length / GROUP_SIZE) }, (_, index) => {
    const group = shown.slice(index * GROUP_SIZE, (index + 1) * GROUP_SIZE);
    return <Group key={index} blocks={group} unfinished={streaming && group.at(-1) === blocks.at(-1)} />;
  });
}
