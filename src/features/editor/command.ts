import type { LucideIcon } from 'lucide-react';

/**
 * Something that the palette lists and a shortcut may start. A feature offers its own from a `commands.ts` that
 * exports `commands(): Command[]`, with what can be done right now, and app/commands.ts lists it.
 */
export interface Command {
  id: string;
  label: string;
  group: string;
  icon?: LucideIcon;
  /** Such as `Mod+Shift+Z`. */
  shortcut?: string;
  /** Works too, but is not shown. */
  otherShortcut?: string;
  /** It removes the selection, so its shortcut does nothing while the user works in a panel. */
  removes?: boolean;
  /** The browser's own event does the work, as for copy and paste, so the shortcut is only shown. */
  native?: boolean;
  disabled?: boolean;
  run: () => unknown;
}
