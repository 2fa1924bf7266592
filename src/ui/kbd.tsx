import type { ReactNode } from 'react';

const names: Record<string, string> = /Mac|iPhone|iPad/.test(navigator.userAgent)
  ? { mod: '⌘', shift: '⇧', alt: '⌥', enter: '↩', backspace: '⌫', escape: 'Esc' }
  : { mod: 'Ctrl', escape: 'Esc' };

/** Shows a shortcut such as `Mod+Shift+Z`, where Mod is Command on a Mac and Control elsewhere. */
export function Kbd({ keys }: { keys: string }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-0.5">
      {keys.split(/\+(?!$)/).map((key) => (
        <kbd
          key={key}
          className="min-w-4.5 rounded border bg-subtle px-1 text-center font-sans text-xs text-muted capitalize"
        >
          {names[key.toLowerCase()] ?? key}
        </kbd>
      ))}
    </span>
  );
}
