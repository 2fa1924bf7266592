import { propertiesOf } from '../../../core/flow/json-schema.ts';
import { plain, type Script } from './scene.ts';

const isAboutSlogans = /slogan|标语/i;
const boasting = /amazing|incredible|无与伦比|惊艳/i;
const longestSlogan = { words: 12, characters: 24 };

/** Its first draft boasts and its second rambles, so that the critic has something to say. */
export const sloganWriter: Script = (scene) => {
  const [product, draft, advice] = scene.text.split('\n').map((line) => line.replace(/^[^:：]*[:：]\s*/, '').trim());
  if (!isAboutSlogans.test(scene.request.system) || scene.request.outputSchema || !product) return undefined;
  const name = plain(product);
  if (!draft || !advice)
    return scene.answer(`${name}: the most amazing, incredible thing ever!`, `${name}：无与伦比，惊艳全世界！`);
  return boasting.test(draft)
    ? scene.answer(
        `${name}: a good choice for each and every day of the week, wherever you happen to be.`,
        `${name}：无论你身在何处，一周七天里的每一天都是不错的选择。`,
      )
    : scene.answer(`${name}. Every day, anywhere.`, `${name}，天天相伴。`);
};

export const sloganCritic: Script = (scene) => {
  const { system, outputSchema } = scene.request;
  const isKnown = Object.keys(propertiesOf(outputSchema)).sort().join() === 'advice,approved';
  if (!isAboutSlogans.test(system) || !isKnown) return undefined;
  const { text } = scene;
  const isLong = /\p{sc=Han}/u.test(text)
    ? text.length > longestSlogan.characters
    : text.split(/\s+/).length > longestSlogan.words;
  const advice = boasting.test(text)
    ? scene.say('Drop the boasting.', '去掉浮夸的词。')
    : isLong
      ? scene.say('Make it shorter.', '再短一些。')
      : '';
  return { data: { approved: !advice, advice } };
};
