/** Adding a node from the palette selects it, so the palette counts as part of the canvas. */
const canvas = '.canvas, [data-palette]';
/** These belong to whatever opened them. */
const popups = '[role=dialog], [role=menu], [role=listbox], dialog';

let onCanvas = true;

/**
 * Whether the user last worked on the canvas, rather than in a panel. The focus cannot tell: a button that removes its
 * own row leaves it on the body, and Safari does not focus buttons at all.
 */
export function isOnCanvas(): boolean {
  return onCanvas;
}

export function returnToCanvas(): void {
  onCanvas = true;
}

export function watchAttention(): void {
  function follow({ target }: Event): void {
    if (target instanceof Element && !target.closest(popups)) onCanvas = target.closest(canvas) !== null;
  }
  document.addEventListener('pointerdown', follow, true);
  document.addEventListener('focusin', follow, true);
}
