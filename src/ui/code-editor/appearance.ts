import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const color = (name: string): string => `var(--color-${name})`;
const mark = (tone: string): Record<string, string> => ({
  color: color(tone),
  backgroundColor: color(`${tone}-soft`),
  borderRadius: '4px',
  padding: '1px 0',
  boxShadow: `0 0 0 1px color-mix(in srgb, ${color(tone)} 25%, transparent)`,
});

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: color('agent') },
  { tag: [tags.string, tags.regexp], color: color('success') },
  { tag: [tags.number, tags.bool, tags.null], color: color('warning') },
  { tag: [tags.propertyName, tags.function(tags.variableName)], color: color('accent') },
  { tag: tags.comment, color: color('faint'), fontStyle: 'italic' },
  { tag: [tags.operator, tags.punctuation], color: color('muted') },
]);

const theme = EditorView.theme({
  '&': { flex: '1', minWidth: '0', minHeight: 'inherit', maxHeight: 'inherit' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { flex: '1 1 auto', fontFamily: 'inherit', lineHeight: 'inherit', overflow: 'auto' },
  '.cm-content': { padding: '3px 0', caretColor: color('ink') },
  '.cm-line': { padding: '0 8px' },
  '.cm-placeholder': { color: color('faint') },
  '.cm-gutters': { backgroundColor: 'transparent', color: color('faint'), border: 'none' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '28px', padding: '0 2px 0 6px' },
  '&.cm-focused .cm-matchingBracket': { backgroundColor: color('hover') },
  '.cm-mark-pill': mark('accent'),
  '.cm-mark-error': { ...mark('danger'), textDecoration: 'underline wavy', textUnderlineOffset: '3px' },
  '.cm-mark-pill *, .cm-mark-error *': { color: 'inherit' },
  '.cm-tooltip': {
    backgroundColor: color('raised'),
    color: color('ink'),
    border: `1px solid ${color('line')}`,
    borderRadius: '8px',
    boxShadow: 'var(--shadow-float)',
    font: 'var(--text-sm)/1.5 var(--font-sans)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    padding: '4px',
    maxHeight: '16em',
    maxWidth: '360px',
    fontFamily: 'inherit',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': {
    display: 'flex',
    gap: '16px',
    padding: '5px 8px',
    borderRadius: '5px',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    backgroundColor: color('accent-soft'),
    color: color('ink'),
  },
  '.cm-completionMatchedText': { textDecoration: 'none', fontWeight: '600', color: color('accent') },
  '.cm-completionDetail': {
    marginLeft: 'auto',
    fontStyle: 'normal',
    color: color('faint'),
    overflow: 'hidden',
    textOverflow: 'ellipsis',
  },
  '.cm-tooltip.cm-completionInfo': { padding: '6px 8px', overflowWrap: 'anywhere' },
  '.cm-diagnostic-error': { border: 'none', color: color('danger') },
  '.cm-lintPoint:after': { borderBottomColor: color('danger') },
});

export const appearance = [theme, syntaxHighlighting(highlighting)];
