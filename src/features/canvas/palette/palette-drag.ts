import type { DragEvent } from 'react';
import { views } from '../../../nodes/views.ts';
import { attempt } from '../../../workspace/notices.ts';
import { toCanvas } from '../camera.ts';
import { targetAt } from '../target.ts';

const mimeType = 'application/x-tabloom-kind';

export function startDrag({ dataTransfer }: DragEvent, kind: string): void {
  dataTransfer.setData(mimeType, kind);
  dataTransfer.effectAllowed = 'copy';
}

export function allowDrop(event: DragEvent): void {
  if (event.dataTransfer.types.includes(mimeType)) event.preventDefault();
}

export function finishDrag(event: DragEvent): void {
  const kind = event.dataTransfer.getData(mimeType);
  if (!views.has(kind)) return;
  event.preventDefault();
  const [point, target] = [toCanvas(event), targetAt(event)];
  attempt(async () => (await import('./palette-drop.ts')).dropEntry(kind, point, target));
}
