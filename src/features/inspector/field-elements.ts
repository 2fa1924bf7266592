import { startsWith } from '../../core/json-path.ts';
import type { Path } from '../../core/json.ts';

/**
 * Marks an element as the field for a path and all below it. It must show their problems, unless one around it does.
 * `control` selects what to focus in it, where that is not the box that text goes into.
 */
export function fieldFor(at: Path, control?: string): { 'data-at': string; 'data-control'?: string } {
  return { 'data-at': JSON.stringify(at), 'data-control': control };
}

/** The innermost field that covers a path. */
export function findField(form: HTMLElement, at: Path): HTMLElement | undefined {
  return [...form.querySelectorAll<HTMLElement>('[data-at]')].findLast((field) =>
    startsWith(at, JSON.parse(field.dataset.at!) as Path),
  );
}

/** Unfolds a field, scrolls to it and focuses its control. Returns a function that stops waiting for one that loads. */
export function focusField(field: HTMLElement): () => void {
  for (let fold = field.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null)
    fold.open = true;
  field.scrollIntoView({ block: 'center' });
  const observer = new MutationObserver(focus);
  function focus(): void {
    if (field.querySelector('[aria-busy]:not(button)')) return;
    observer.disconnect();
    const choices = ['[contenteditable]', 'textarea, input:not([type=radio])', 'select, input:checked', 'button'];
    if (field.dataset.control) choices.unshift(field.dataset.control);
    const control = choices.map((selector) => field.querySelector<HTMLElement>(selector)).find(Boolean) ?? field;
    control.focus();
    if (control instanceof HTMLInputElement && 'name' in control.dataset) control.select();
  }
  observer.observe(field, { childList: true, subtree: true });
  focus();
  return () => observer.disconnect();
}
