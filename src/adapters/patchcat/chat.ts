/** The Input field that a chat fills with its earlier turns. It is null outside a chat. */
export const historyField = 'conversationHistory';

/** The run inputs in which a PatchCat chat passes its earlier turns, and its message. */
export const historyInputs = ['chat_history', 'conversation_history', 'history'];
export const messageInputs = ['query', 'user_query', 'input'];

/** The one of these parameters that a PatchCat chat also fills with its message. */
export function messageParameter(names: string[]): string | undefined {
  const likely = [...messageInputs, 'message', 'prompt', 'question', 'text'];
  return names.length === 1 ? names[0] : names.find((name) => likely.includes(name));
}

/** JavaScript that writes out a list of messages, a line each. */
export function historyAsText(messages: string): string {
  return `${messages}.map(({ role, content }) => (role === 'user' ? 'User: ' : 'Assistant: ') + content).join('\\n')`;
}
