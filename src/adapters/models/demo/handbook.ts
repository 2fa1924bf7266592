import { find, call, plain, quote, type Script } from './scene.ts';

export const handbook: Script = (scene) => {
  const library = scene.tool(/handbook|knowledge/i);
  if (!library) return undefined;
  const found = scene.result(library);
  if (found === undefined) {
    return {
      reasoning: scene.say('I will look this up rather than guess.', '先查资料，不凭空猜测。'),
      calls: [call(library, [/query|question/i, scene.text])],
    };
  }
  const chunks = find(found, 'chunks');
  if (!Array.isArray(chunks)) return scene.setback(library, found);
  const [best] = chunks;
  if (!best) return { text: scene.say('I found nothing about that.', '没有找到相关内容。') };
  const source = ['file', 'heading', 'page'].flatMap((key) => find(best, key) ?? []).map(plain);
  const text = find(best, 'text') as string;
  return { text: `${quote(text)}\n\n${scene.say('Source: ', '来源：')}${source.join(' · ')}` };
};
