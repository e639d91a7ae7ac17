import { type Phrase, replaceIn } from '../../flow/phrase.ts';
import { escapeRegExp } from '../../flow/text.ts';
import { earlierAnswers } from '../../support/earlier-answers.ts';
import type { Driver } from '../driver.ts';

const ID_PATHS = ['id', '_id', 'uuid', 'slug'];
const ESCAPED_REFERENCE = /(?:%7B%7B|\{\{)answer:.+?(?:%7D%7D|\}\})/g;

/** An address in which the id of what an earlier request made follows that request's answer, as it is new in each run. */
export function followingIds({ tabs }: Driver, address: Phrase): Phrase {
  let phrase = replaceIn(address, ESCAPED_REFERENCE, (match) => [decodeURIComponent(match)]);
  const posts = earlierAnswers(tabs.context).filter(({ method }) => method === 'POST');
  for (const { url, field } of posts) {
    // A reference names the latest answer to a call.
    if (posts.find((other) => other.url.pathname === url.pathname)?.url !== url) continue;
    const folder = url.pathname.replace(/\/?$/, '/');
    const body = field('$');
    const wrapped = typeof body === 'object' && body !== null ? Object.keys(body).map((key) => `${key}.id`) : [];
    for (const path of [...ID_PATHS, ...wrapped.filter((each) => /^[\w.-]+$/.test(each))]) {
      const id = field(path);
      if (typeof id !== 'number' && typeof id !== 'string') continue;
      const made = new RegExp(`${escapeRegExp(folder + encodeURIComponent(id))}(?![^/?#])`, 'g');
      phrase = replaceIn(phrase, made, () => [`${folder}{{answer:POST ${url.pathname} ${path}}}`]);
    }
  }
  return phrase;
}
