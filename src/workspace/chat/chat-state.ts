import type { StoreApi } from 'zustand/vanilla';
import { cached } from '../../core/cached.ts';
import { filesIn, type FileValue } from '../../core/files/file.ts';
import type { JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { holdFiles } from '../../storage/file-holds.ts';
import { createPreference, forgetPreference } from '../../storage/preferences.ts';

/** Which conversation of a flow is open, and what the user has typed. It survives closing the drawer, and a reload. */
export interface ChatState {
  /** Unset means the latest. A new conversation has an id before it is stored. */
  conversationId?: string;
  text: string;
  /** Attached to that text. */
  files?: FileValue[];
  inputs: JsonObject;
  /** An earlier message that is being rewritten. Its turn may be running again, under a new id that lasts only if that succeeds. */
  editing?: { turnId: string; rerunId?: string; text: string };
}

/** The composer's text box while the chat is open, so that Run can put the focus there. */
export const messageBox: { current: HTMLTextAreaElement | null } = { current: null };

const stores = new Map<string, StoreApi<ChatState>>();

export function chatStoreOf(flowId: string): StoreApi<ChatState> {
  return cached(stores, flowId, () => {
    const store = createPreference<ChatState>(`chat.${flowId}`, { text: '', inputs: {} });
    // Another tab may write its own unsent message over this one in localStorage, so the files are held here too.
    let release = holdFiles(filesIn(store.getState()));
    store.subscribe(({ files, inputs }, earlier) => {
      if (files === earlier.files && inputs === earlier.inputs) return;
      release();
      release = holdFiles(filesIn([files, inputs]));
    });
    return store;
  });
}

/** The unsent edit of a turn's message, if there is one. */
export function editOf({ editing }: ChatState, id: string | undefined): ChatState['editing'] {
  return id !== undefined && (editing?.turnId === id || editing?.rerunId === id) ? editing : undefined;
}

export function forgetChatState(flowId: string): void {
  stores.get(flowId)?.setState({ files: undefined, inputs: {} });
  stores.delete(flowId);
  forgetPreference(`chat.${flowId}`);
}

export function startConversation(flowId: string): void {
  chatStoreOf(flowId).setState({ conversationId: newId() });
}
