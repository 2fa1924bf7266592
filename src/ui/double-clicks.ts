const controls = [
  'button',
  'a[href]',
  'summary',
  'select',
  '[type=radio]',
  '[type=checkbox]',
  'label:has([type=checkbox])',
  '[role=button]',
  '[role=menuitem]',
  '[role=option]',
  '[role=treeitem]',
].join();

function controlOf({ target }: Event): Element | null {
  return target instanceof Element ? target.closest(controls) : null;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a double click on a control count as one click, and a held Enter as one press. By the second click the control
 * may be its own opposite, or something else may be in its place, so that click is dropped wherever it lands.
 * What counts as a double click is the system's setting. A control with `data-repeats`, such as Undo, takes every click.
 */
export function guardDoubleClicks(): void {
  let first: Element | null = null;

  function onMouse(event: MouseEvent): void {
    const control = controlOf(event);
    if (event.detail < 2) {
      if (event.type === 'mousedown') first = control;
      return;
    }
    const isMeant = control === first && (!control || control.hasAttribute('data-repeats'));
    if (event.button === 0 && !isMeant) swallow(event);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter' && controlOf(event)?.hasAttribute('data-repeats') === false)
      swallow(event);
  }

  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const) addEventListener(type, onMouse, true);
  addEventListener('keydown', onKey, true);
}
