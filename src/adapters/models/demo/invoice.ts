import { isPicture } from '../../../core/files/file.ts';
import { propertiesOf } from '../../../core/flow/json-schema.ts';
import type { Reply, Script } from './scene.ts';

const fields = ['problem', 'seller', 'number', 'currency', 'lines', 'total'];

/** Reads text that is laid out as the sample invoice is. Its figures come from the file, so another sum shows as such. */
export const invoice: Script = (scene) => {
  const { outputSchema, messages } = scene.request;
  if (Object.keys(propertiesOf(outputSchema)).join() !== fields.join()) return undefined;
  const refuse = (english: string, chinese: string): Reply => ({
    data: { problem: scene.say(english, chinese), seller: '', number: '', currency: '', lines: [], total: 0 },
  });
  if (messages.some((message) => message.role === 'user' && message.files?.some(isPicture)))
    return refuse(
      'I am the demo model, and I cannot see pictures. Connect a model that can to read this one.',
      '我是演示模型，看不到图片。请连接一个能识别图片的模型来读取它。',
    );

  // The marks of a Markdown table or heading.
  const text = scene.text.replace(/[|*#]/g, ' ');
  const find = (pattern: RegExp): string | undefined => pattern.exec(text)?.[1]?.trim();
  const [number, total] = [find(/Invoice no: *(\S+)/), find(/^ *Total +(\d+\.\d\d) *$/m)];
  const lines = [...text.matchAll(/^ *(\S.{0,80}?) +\d+ +\d+\.\d\d +(\d+\.\d\d) *$/gm)].map(
    ([, item = '', amount]) => ({
      item,
      amount: Number(amount),
    }),
  );
  if (!number || !total || lines.length === 0 || text.split('Invoice no:').length > 2)
    return refuse(
      'I am the demo model, and can read only one invoice that is laid out like the sample. Attach that, or connect a model.',
      '我是演示模型，只能读取一张版式与示例相同的发票。请附上示例发票，或连接一个模型。',
    );
  // The seller's name stands above its address.
  const seller = find(/^ *(\S.*)\n\s*\d+ .*\n\s*Invoice no:/m) ?? '';
  const currency = find(/Currency: *([A-Z]{3})/) ?? '';
  return { data: { problem: '', seller, number, currency, lines, total: Number(total) } };
};
