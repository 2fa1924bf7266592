import { memo, useMemo, useState, type ReactNode } from 'react';
import ReactMarkdown, { type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { t } from '../messages.ts';
import { blockSplitter, type Block } from './blocks.ts';
import { CodeBlock, elements, safeUrl } from './elements.tsx';
import { useDrawnLength } from './use-drawn-length.ts';

const GROUP_SIZE = 12;
/** The height that a block counts for until it has been drawn. */
const BLOCK_PX = 50;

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
  /** How many blocks each of its parts holds. */
  size: number;
  /** Whether this group holds the end of the text. */
  last: boolean;
  streaming: boolean;
}

/** Groups, and groups of groups, let React and the browser pass over the settled part of a long text in a few steps. */
function Parts({ blocks, size, last, streaming }: GroupProps): ReactNode {
  return Array.from({ length: Math.ceil(blocks.length / size) }, (_, index) => {
    const part = blocks.slice(index * size, (index + 1) * size);
    const { start, source, code } = part[0]!;
    const ends = last && part.at(-1) === blocks.at(-1);
    if (size > 1)
      return <Group key={start} blocks={part} size={size / GROUP_SIZE} last={ends} streaming={ends && streaming} />;
    return code ? <Code key={start} {...code} /> : <Prose key={start} source={source} unfinished={ends && streaming} />;
  });
}

const Group = memo(
  function Group(props: GroupProps): ReactNode {
    const guess = `auto ${props.blocks.length * BLOCK_PX}px`;
    return (
      <div
        className="markdown-group contain-style"
        style={props.last ? undefined : { contentVisibility: 'auto', containIntrinsicBlockSize: guess }}
      >
        <Parts {...props} />
      </div>
    );
  },
  (a, b) =>
    a.last === b.last &&
    a.streaming === b.streaming &&
    a.blocks.length === b.blocks.length &&
    a.blocks.every((block, index) => block.source === b.blocks[index]?.source),
);

export function Rendered({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const drawnLength = useDrawnLength(text.length, streaming);
  const source = streaming ? text.slice(0, drawnLength) : text;
  const [split] = useState(blockSplitter);
  const blocks = useMemo(() => split(source), [split, source]);
  const shown = blocks.filter(({ start }) => start <= drawnLength);
  return <Parts blocks={shown} size={GROUP_SIZE ** 2} last streaming={streaming} />;
}
