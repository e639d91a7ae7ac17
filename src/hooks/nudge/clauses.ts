/** A request stands at the start or the end of a long prompt. What lies between is pasted. */
const READ_AT_EACH_END = 2000;
const LONGEST_CLAUSE = 400;

const PASTED_LINE =
  /^\s*(>|\$ |at \S|\/\/|[{}<]|npm (err|warn)|\[?\d{2,4}[-:]\d\d|\[?(\w*(error|exception)|warn(ing)?|fatal|uncaught|traceback|hint)( \w+\d)?[:\]]).*$|^.*[;{}]\s*$/gm;
const SENTENCE_END = /(?<=[.!?])\s+|\n+/;
const JOINT = /[;:] | [-–—]+ |, (?:and |but |so )?| (?:and )?then | and (?=also |add |implement |let |allow |can you )/;

/** The verbs that are worth recognising when two letters are swapped, doubled or left out. */
const OFTEN_MISTYPED = ['implement', 'create', 'build', 'integrate', 'introduce', 'support', 'display', 'allow', 'add'];
const NEAR_WORDS = /^(crate|allo|all|dad|dd|built|suppor)$/;
const squeezed = (word: string) => word.replace(/(.)\1+/g, '$1');

function isSlipOf(word: string, verb: string): boolean {
  if (squeezed(word) === squeezed(verb)) return true;
  return [...verb].some((letter, at) => {
    const [before, next = '', after] = [verb.slice(0, at), verb[at + 1], verb.slice(at + 2)];
    if (word === before + next + letter + after) return true;
    if (verb.length > 5 && word === before + next + after) return true;
    return verb.length > 7 && word.length === verb.length && word === before + word[at] + next + after;
  });
}

export function withVerbRespelled(clause: string): string {
  return clause.replace(/^[a-z]+/, (word) =>
    NEAR_WORDS.test(word) ? word : (OFTEN_MISTYPED.find((verb) => isSlipOf(word, verb)) ?? word),
  );
}

/** What the person wrote, in lower case, without code, logs and the words inside quotation marks. */
export function ownWords(prompt: string): string {
  const prose = prompt.replace(/```[\s\S]*?(```|$)/g, '\n');
  return (prose.length > 2 * READ_AT_EACH_END ? endsOf(prose) : prose)
    .toLowerCase()
    .replace(/\r/g, '')
    .replace(PASTED_LINE, '')
    .replace(/["“][^"”\n]{1,200}["”]|(?<!\w)['‘][^'’\n]{1,80}['’](?!\w)/g, 'quoted')
    .replace(/['’`*]/g, '')
    .replace(/[^\S\n]+/g, ' ');
}

function endsOf(text: string): string {
  return `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END).replace(/^[^.\n]*/, '')}`;
}

/** Each sentence as its clauses. A clause runs on to the sentence's end, since its object may. */
export function sentencesOf(text: string): string[][] {
  const joints = new RegExp(JOINT, 'g');
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(/^\W*(\d+[.)] |x\] )?/, '').trim())
    .filter(Boolean)
    .map((sentence) => {
      const starts = [...sentence.matchAll(joints)].map((joint) => joint.index + joint[0].length);
      return [0, ...starts].slice(0, 12).map((start) => sentence.slice(start, start + LONGEST_CLAUSE));
    });
}
