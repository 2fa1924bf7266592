import { memo, startTransition, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import ReactMarkdown, { type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { t } from '../messages.ts';
import { blockSplitter, type Block } from './blocks.ts';
import { CodeBlock, elements, safeUrl } from './elements.tsx';

/** How many characters are added to the page at a time. */
const STEP = 500;
const STREAMING_STEP = 150;
const GROUP_SIZE = 12;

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

/**
 * How much of a text to draw. It grows in steps, each a task of its own: tokens arrive as the browser draws a frame,
 * and parsing them there would add to that task.
 */
function useReach(length: number, streaming: boolean): number {
  const [reach, setReach] = useState(streaming ? 0 : Math.min(length, STEP));
  if (reach > length) setReach(length);
  const behind = reach < length;
  const advance = useEffectEvent(() => setReach(Math.min(length, reach + (streaming ? STREAMING_STEP : STEP))));
  useEffect(() => {
    if (!behind) return;
    // A transition yields between blocks, but every streamed token would restart it.
    const timer = setTimeout(() => (streaming ? flushSync : startTransition)(() => advance()));
    return () => clearTimeout(timer);
  }, [behind, reach, streaming]);
  return reach;
}

export default function Rendered({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const reach = useReach(text.length, streaming);
  const source = streaming ? text.slice(0, reach) : text;
  const [split] = useState(blockSplitter);
  const blocks = useMemo(() => split(source), [split, source]);
  const shown = blocks.filter(({ start }) => start <= reach);
  return Array.from({ length: Math.ceil(shown.length / GROUP_SIZE) }, (_, index) => {
    const group = shown.slice(index * GROUP_SIZE, (index + 1) * GROUP_SIZE);
    return <Group key={index} blocks={group} unfinished={streaming && group.at(-1) === blocks.at(-1)} />;
  });
}
