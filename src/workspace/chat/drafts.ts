import { createRef } from 'react';
import { useStore, type StoreApi } from 'zustand';
import type { JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { createPreference, forgetPreference } from '../../storage/preferences.ts';

/** Where the user is in a flow's chat, and what they have typed. It outlasts the drawer and a reload. */
export interface Desk {
  /** Unset means the latest. A new conversation has an id before it has a record. */
  conversationId?: string;
  text: string;
  inputs: JsonObject;
  /** An earlier message that is being rewritten. */
  editing?: { turnId: string; text: string };
}

/** The composer's text box, while the chat is open. */
export const messageBox = createRef<HTMLTextAreaElement>();

const desks = new Map<string, StoreApi<Desk>>();

export function deskOf(flowId: string): StoreApi<Desk> {
  if (!desks.has(flowId)) desks.set(flowId, createPreference<Desk>(`chat.${flowId}`, { text: '', inputs: {} }));
  return desks.get(flowId)!;
}

export function forgetDesk(flowId: string): void {
  desks.delete(flowId);
  forgetPreference(`chat.${flowId}`);
}

export function useDesk<T>(flowId: string, select: (desk: Desk) => T): T {
  return useStore(deskOf(flowId), select);
}

export function startConversation(flowId: string): void {
  deskOf(flowId).setState({ conversationId: newId() });
}
