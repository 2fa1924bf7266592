/** The Input field that a chat fills with its earlier turns. */
export const historyField = 'conversationHistory';

/** The run inputs in which a PatchCat chat passes its earlier turns. */
export const historyInputs = ['chat_history', 'conversation_history', 'history'];

/** JavaScript that writes out a list of messages, a line each. */
export function historyAsText(messages: string): string {
  return `${messages}.map(({ role, content }) => (role === 'user' ? 'User: ' : 'Assistant: ') + content).join('\\n')`;
}
