import { errors } from '../../../nodes/knowledge/errors.ts';
import { type Script, call, plain, quote } from './scene.ts';

const question =
  /^what(?: is|['’]s) an (?:ai |llm )?agent\??$|^(?:什么是\s*(?:AI\s*)?智能体|(?:AI\s*)?智能体是什么)[?？]?$/i;

/** With no tool or schema to go by, this one knows its template's question, and words the answer by temperature. */
export const twoModels: Script = (scene) => {
  if (!question.test(scene.text.trim())) return undefined;
  const sober = scene.say(
    'An **agent** is a language model in a loop: it calls a tool, reads the result, and repeats until it can answer.',
    '**智能体**是在循环中运行的语言模型：调用工具、读取结果，如此反复，直到能够作答。',
  );
  const vivid = scene.say(
    'Think of an **agent** as a cook who tastes along the way: try a tool, see what comes back, adjust, then serve.',
    '**智能体**就像边做边尝的厨师：试一种工具，看看效果，调整之后再上菜。',
  );
  return { text: (scene.request.temperature ?? 0) > 0.5 ? vivid : sober };
};

/** The first passage of a Knowledge node's context. */
const bestPassage = /^\[1\] (.*)\n([^]*?)(?:\n\n\[2\] |$)/;

export const handbook: Script = (scene) => {
  const library = scene.tool(/handbook|knowledge/i);
  if (!library) return undefined;
  const found = scene.result(library);
  if (found === undefined) {
    const next = call(library, [/query|question/i, scene.text]);
    return scene.act('I will look this up rather than guess.', '先查资料，不凭空猜测。', next);
  }
  if (found === errors.noMatch().message) return scene.answer('I found nothing about that.', '没有找到相关内容。');
  const [, source, passage] = (typeof found === 'string' && bestPassage.exec(found)) || [];
  if (!passage) return scene.cannotFinish(library, found);
  return { text: `${quote(passage)}\n\n${scene.say('Source: ', '来源：')}${plain(source)}` };
};
