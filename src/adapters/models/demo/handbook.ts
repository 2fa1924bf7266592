import { errors } from '../../../nodes/knowledge/errors.ts';
import { call, plain, quote, type Script } from './scene.ts';

/** The first passage of a Knowledge node's context. */
const bestPassage = /^\[1\] (.*)\n([^]*?)(?:\n\n\[2\] |$)/;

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
  if (found === errors.noMatch().message)
    return { text: scene.say('I found nothing about that.', '没有找到相关内容。') };
  const [, source, passage] = (typeof found === 'string' && bestPassage.exec(found)) || [];
  if (!passage) return scene.setback(library, found);
  return { text: `${quote(passage)}\n\n${scene.say('Source: ', '来源：')}${plain(source)}` };
};
