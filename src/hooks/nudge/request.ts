import { ownWords, sentencesOf, withVerbRespelled } from './clauses.ts';
import * as is from './phrases.ts';
import { isAboutChore, namesApp, namesChore, namesCodePlace, namesPart, namesPeople, namesWriting } from './words.ts';

/** What the words around a clause say. */
interface Context {
  reportsFault: boolean;
  namesLack: boolean;
}

/** Whether a prompt asks for new behaviour in the app. It reads English, and says no when in doubt. */
export function isFeatureRequest(prompt: string): boolean {
  // A slash command, a shell command, a notice from Claude Code itself, or a line for its memory.
  if (/^\s*(?:\/[\w:-]+(?:\s|$)|[!<]|# .*$)/.test(prompt)) return false;
  const text = ownWords(prompt).trim().replace(is.LOOKALIKE, 'form').replace(is.TWO_WORD_CHORE, 'chore');
  if (is.NOT_NOW.test(text) || is.HANDING_OVER.test(text)) return false;
  if (is.LABELLED.test(text)) return true;
  const context = { reportsFault: is.FAULT.test(text), namesLack: is.LACK.test(text) };
  return sentencesOf(text).some((clauses) => sentenceAsks(clauses, context));
}

function sentenceAsks(clauses: string[], context: Context): boolean {
  const { rest, asked } = withoutLeadIn(clauses[0] ?? '');
  if (!asked && is.QUESTION.test(rest) && !is.WISHING.test(rest)) return false;
  // "Don't add a modal, show a toast or send mail" goes on refusing after its commas.
  if (is.REFUSING.test(rest)) return clauses.some((clause) => /^(just|instead) /.test(clause) && asks(clause, context));
  if (is.TRIGGER.test(rest) && !context.reportsFault && statesReaction(rest)) return true;
  return clauses.some((clause) => asks(clause, context));
}

/** "When a customer pays, send them a receipt", with or without its comma. */
function statesReaction(sentence: string): boolean {
  const at = sentence.search(/ (?:should |\w+ (?:an?|them) )(?<=, .*| (?:should|show|send|display|ask|give|offer) .*)/);
  const [trigger, reaction] = [sentence.slice(0, at), sentence.slice(at)];
  if (at < 0 || sentence.endsWith('?') || isAboutChore(sentence) || is.OBSERVING.test(sentence)) return false;
  return namesPeople(trigger) || (namesApp(trigger) && namesApp(reaction));
}

function withoutLeadIn(clause: string): { rest: string; asked: boolean } {
  const asking = is.ASKING.exec(clause);
  const lead = asking ?? is.FILLER.exec(clause) ?? is.SETTING.exec(clause);
  if (!lead) return { rest: withVerbRespelled(clause), asked: false };
  const inner = withoutLeadIn(clause.slice(lead[0].length));
  return { rest: inner.rest, asked: inner.asked || asking !== null };
}

const withoutFiller = (clause: string): string =>
  is.FILLER.test(clause) ? withoutFiller(clause.replace(is.FILLER, '')) : clause;

function asks(clause: string, { reportsFault, namesLack }: Context): boolean {
  const { rest, asked } = withoutLeadIn(clause);
  if (is.GO_AHEAD.test(rest)) return namesLack && !reportsFault && !isAboutChore(rest.replace(/^\w+/, ''));
  const isCommand = (asked || !/^(?:added|\w+ing) /.test(rest)) && !rest.startsWith('make sure');
  const made = isCommand ? after(is.MAKING, rest) : undefined;
  if (made !== undefined) return isNewThing(made) && (!reportsFault || namesApp(objectOf(made)));
  // Beside a fault, anything less plain tells how the app was meant to work already.
  if (reportsFault) return false;
  return (
    (isCommand && commandsBehaviour(rest)) ||
    wishesFor(rest) ||
    (asked && wishesFor(withoutFiller(clause))) ||
    statesRule(rest)
  );
}

function commandsBehaviour(clause: string): boolean {
  const placed = after(is.PLACING, clause)?.replace(/^me /, '');
  if (placed && /^an? /.test(placed) && namesPart(headOf(objectOf(placed)))) return isNewThing(placed);
  const behaviour = after(is.BEHAVING, clause);
  if (behaviour && /^(?:let|allow|enable)/.test(clause) && namesPeople(behaviour.split(' ', 3).join(' '))) return true;
  if (isAboutChore(clause)) return false;
  if (behaviour !== undefined && !is.TO_THE_AGENT.test(behaviour) && !is.FILE_NAME.test(clause))
    return is.EMPOWERING.test(clause) || namesApp(clause) || /^(?:allow|give each) /.test(clause);
  if (!is.CHANGING.test(clause)) return false;
  return is.EMPOWERING.test(clause) || (is.NEW_BEHAVIOUR.test(clause) && namesApp(clause));
}

function wishesFor(clause: string): boolean {
  const wished = after(is.WISHING, clause) ?? wishOfOthers(clause) ?? wishInFront(clause);
  if (wished === undefined) return clause.startsWith('be able to') && (namesApp(clause) || !namesChore(clause));
  if (isAboutChore(clause) || (/^(?:you|to)\b/.test(wished) && !is.EMPOWERING.test(clause))) return false;
  return is.EMPOWERING.test(clause) || (namesApp(wished) && isNewThing(wished));
}

/** What users want to do is something that they cannot do yet. */
function wishOfOthers(clause: string): string | undefined {
  const [opening, who = ''] = is.PASSING_ON.exec(clause) ?? [];
  const wished = opening && clause.slice(opening.length);
  return namesPeople(who) || who === 'they ' ? wished?.replace(/^to (?!know|understand)/, 'a feature to ') : wished;
}

/** "Dark mode please": the words before the wish have to end in a part of the app, so they hold no verb. */
function wishInFront(clause: string): string | undefined {
  const thing = clause.replace(is.WISH_AFTER, '');
  const object = objectOf(thing);
  return thing !== clause &&
    /^(?:an? .*|(?:[\w-]+ )?[\w-]+)$/.test(object) &&
    !is.TENDING.test(object) &&
    namesPart(headOf(object))
    ? thing
    : undefined;
}

function statesRule(clause: string): boolean {
  const subject = is.RULE.exec(clause)?.[1];
  if (subject === undefined) return false;
  if (namesPeople(subject) && is.EMPOWERING.test(clause)) return true;
  if (namesChore(subject) || isAboutChore(clause)) return false;
  return namesApp(subject) || /^\w+ing /.test(subject) || is.EMPOWERING.test(clause);
}

function isNewThing(text: string): boolean {
  const thing = text.replace(/^(?:in |support for |(?:an? )?(?:new |simple |basic )?version of )/, '');
  const whole = objectOf(thing);
  const object = whole.replace(/ component$/, '');
  const place = thing.slice(whole.length).split(/,| and | so | that | where /, 1)[0] ?? '';
  const isCodePlace = namesCodePlace(place) && (isAboutChore(whole + place) || !/^ for /.test(place));
  if (object === '' || is.VAGUE.test(object) || is.HAS_OWN_VERB.test(object) || isCodePlace) return false;
  if (namesPart(headOf(object))) return true;
  if (namesChore(object) || namesWriting(headOf(object)) || is.FILE_NAME.test(object)) return false;
  if (/\bcomments?$/.test(object)) return object === 'comments' && /^ (?:to|on|under) /.test(place) && namesApp(place);
  return namesPart(thing) || !is.FILE_NAME.test(place);
}

const after = (opening: RegExp, clause: string) => (opening.test(clause) ? clause.replace(opening, '') : undefined);
/** The words up to the first preposition or comma. */
const objectOf = (text: string) => text.split(is.OBJECT_END, 1)[0] ?? '';
const headOf = (object: string) => object.slice(object.lastIndexOf(' ') + 1);
