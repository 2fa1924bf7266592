import type { syntaxTree } from '@codemirror/language';

export type Tree = ReturnType<typeof syntaxTree>;

export type Language = 'javascript' | 'json' | 'text';

export interface Completions {
  /** What an option replaces, as offsets from the start of `textBeforeCursor`. `to` is the cursor unless given. */
  from: number;
  to?: number;
  /** `apply` is the text to insert, else the label. One that ends in a dot opens the list again. */
  options: { label: string; detail?: string; info?: string; apply?: string }[];
  /** False keeps every option in the given order. Otherwise labels are matched against the text from `from` to the cursor. */
  filter?: boolean;
}

export interface Mark {
  from: number;
  to: number;
  tone: 'pill' | 'error';
  title?: string;
}

export interface CodeEditorProps {
  value: string;
  onChange?: (value: string) => void;
  /** JavaScript is read as the body of an async function. */
  language?: Language;
  singleLine?: boolean;
  minLines?: number;
  maxLines?: number;
  placeholder?: string;
  'aria-label'?: string;
  /** Names the larger view. */
  title?: string;
  invalid?: boolean;
  readOnly?: boolean;
  autoFocus?: boolean;
  onBlur?: () => void;
  /** Gets only the text near the cursor. */
  complete?: (textBeforeCursor: string, textAfterCursor: string) => Completions | undefined;
  /** A marked range counts as one value when syntax is checked. */
  marks?: (text: string) => readonly Mark[];
  /** Finds mistakes in JavaScript once typing pauses, where `marks` runs for every key. */
  lint?: (text: string, tree: Tree) => readonly Mark[];
  className?: string;
}

export interface EditorProps extends CodeEditorProps {
  /** Shows the editor in this element for now. It is the same editor, so its cursor and undo history go with it. */
  movedTo?: HTMLElement;
}
