import { ownWords, sentencesOf, withVerbRespelled } from './clauses.ts';
import { anyOf, BUSINESS, CHORES, PARTS, PEOPLE, WRITINGS } from './words.ts';

const starts = (pattern: string) => new RegExp(`^${pattern}(?![\\w-])[ ,]*`);
const holds = (pattern: string) => new RegExp(`\\b${pattern}s?\\b`);

const FILLER = starts(
  anyOf(`
    ok(?:ay)? alright hey hi hello so now next(?:_up)? then also and but first(?:ly)? second(?:ly)? finally lastly
    additionally great good nice cool perfect thanks yes yeah actually just simply quickly kindly maybe please pls plz
    i_think i_was_thinking claude`),
);
const ASKING = starts(
  anyOf(`
    (?:can|could|would|will)_(?:you|u|we)(?:_mind|_be_able_to)? lets let_us go_ahead_and try_to try_and help_me(?:_to)?
    (?:i|we)_(?:want|need|would_like)_(?:you_)?to (?:id|wed)_(?:like|love)_(?:you_)?to (?:i|we)_wanna (?:want|need)_to
    (?:we|you)_(?:should|could|must|have_to) (?:im|i_am|were|we_are)_(?:trying|going|looking)_to time_to start begin_by
    your_(?:task|job)_is_to the_(?:goal|task|next_step)_is_to how_about what_about what_if_we any_chance_(?:you|we)_(?:could|can)
    (?:is_it|would_it_be)_possible_to why_dont_(?:we|you)`),
);
const WISHING = starts(
  anyOf(`
    (?:i|we)_(?:also_|really_|still_)?(?:want|need|would_like|would_love) (?:id|wed)_(?:like|love) needs? were_missing
    (?:the|our|this)_\\w+(?:_\\w+)?_needs(?!_to) there_(?:should|needs_to|must)_be
    (?:it_would|itd|would|it_will)_be_(?:\\w+_)?(?:nice|great|cool|good|helpful|useful|handy|awesome)(?:_to_have|_if|_to)?`),
);

/** Verbs that ask for something new, unless their object is a chore. */
const MAKING = starts(
  anyOf(`
    add(?:ing|ed)? implement(?:ing)? build(?:ing)?(?:_out)?(?:_me)? creat(?:e|ing) develop introduc(?:e|ing) integrat(?:e|ing)
    support offer embed scaffold paginate auto-?save wire_up hook_up`),
);
/** Verbs that people use both for the app and for the agent, so the rest has to speak of the app. */
const BEHAVING = starts(
  anyOf(`
    show(?:ing)? display(?:ing)? hide enable disable send e-?mail notify warn alert prompt ask redirect sort filter group
    highlight prevent block require limit restrict lock validate remember persist store save track calculate
    render expose provide generate connect set_?up extend include let allow(?:ing)? give auto\\w+ reject charge`),
);
/** Verbs so general that their object itself has to be a part of the app. */
const PLACING = starts(anyOf('make write put place insert have get do ship design code'));
const CHANGING = starts(anyOf('make making have update change modify turn replace enhance'));

const NOT_NOW = holds(
  anyOf(`
    no_code dont_(?:write_(?:any_)?)?code dont_(?:implement|build|change|write|do)_(?:it|this|that|anything) brainstorm\\w*
    what_do_you_think (?:just|only)_(?:a_)?(?:plan|explain|answer) without_(?:writing|changing)_(?:any|the)`),
);
/** What follows such an opening is material to read, whatever it says. */
const HANDING_OVER = /^(?:\w+ ){0,2}(?:review|summari[sz]e|translate|explain|proofread|reword|write)\b[^.\n]*:/;
const QUESTION = starts(anyOf('why how what whats which where who does do did is are was has should'));
const REFUSING = starts(anyOf('dont do_not never no_need avoid stop instead_of rather_than hold_off'));
const FAULT = holds(
  anyOf(`
    broken breaks? crash\\w* bug (?:is|are|keeps?)_failing failed throws? anymore again no_longer nothing_happens
    (?:doesnt|does_not|dont|isnt|not|stopped)_(?:work|working|load|loading|showing) but_(?:it|its|i|they|now|nothing)
    (?:i|im)_(?:get|got|getting) still`),
);
const LABELLED =
  /^(?:(?:new )?feat(?:ure)?(?: request)?(?:\(.*?\))?!?:|as an? [\w -]{2,30},? i (?:want|need|would|should|can)|user story)/;
const TO_THE_AGENT = /^(?:me|us|my|your|it|this|that)\b(?! (?:drag|pick|choose|select|upload|filter|sort|edit))/;
const VAGUE = starts(
  anyOf(
    'it one them this that these those both all everything something anything more your and with in on to for is fail\\w* back',
  ),
);
const OBJECT_END = new RegExp(
  `[,.;:!?(](?: |$)| ${anyOf('to for in on at of with that which where so from into under above below around about when if and but as by using via like please pls next called named covering')}\\b`,
);

const PART = holds(PARTS);
const ENDS_IN_PART = new RegExp(`\\b${PARTS}(?:e?s)?$`);
const ENDS_IN_WRITING = new RegExp(`\\b${WRITINGS}s?$`);
const OF_THE_APP = holds(`(?:${PARTS}|${PEOPLE}|${BUSINESS})`);
const CHORE = holds(CHORES);
/** Chores' words as businesses use them. */
const LOOKALIKE =
  /\b(?:log(?:s|ged|ging)? (?:in|out)|(?:audit|activity) log|(?:qr|promo|discount|coupon|zip|postal|invite|verification|recovery|referral) code|version history|(?:product|account|user|file|event|payment) type|(?:csv|excel|bulk) import)/g;
const FILE_NAME = /(?:^| )(?:\.\w+|\S+\.(?:[cm]?[jt]sx?|json|md|ya?ml|toml|py|sh|txt|lock|css))\b/;
const CHORE_PLACE = holds(
  anyOf(
    'readme doc documentation changelog gitignore package.json tsconfig dockerfile ci test spec repo function method class dependency',
  ),
);
const EMPOWERING = new RegExp(
  `\\b(?:be able to|possible to|(?:a way|the ability|an option|the option) (?:to|for)|(?:so|so that|where|if) (?:\\w+ ){1,2}(?:can|could)\\b)|^(?:let|allow|enable) (?:\\w+ ){0,2}${PEOPLE}s?\\b`,
);
const NEW_BEHAVIOUR = holds(
  anyOf(`
    so_(?:that_)?(?:it|they|when|the|\\w+ing) to_(?:show|display|include|support|allow|ask|have|let|send|accept)
    into_an? with_an? (?:sort|search|filter|edit|click|resiz|dragg|collaps|select|shar|scroll|expand|download|dismiss)e?[ai]ble
    required optional mandatory remember redirect`),
);
const RULE =
  /^(?!i |we |you |it |that |this |they )((?:[\w-]+ ){1,7}?)(?:should|must|needs? to|ha(?:s|ve) to) (?!have been|work|be (?:fine|ok|there|in|working|fixed)|pass|already)/;
const LACK = /\b(?:no way to|has no|theres no|there is no|wants?|asking for|asked for|ticket|feature|story)\b/;
const GO_AHEAD = /^(?:add|build|implement) (?:it|one|this|that)\W*$/;

/** Whether a prompt asks for new behaviour in the app. It reads English, and says no when in doubt. */
export function isFeatureRequest(prompt: string): boolean {
  if (/^\s*(?:\/[\w:-]+(?:\s|$)|[!<]|# .*$)/.test(prompt)) return false;
  const text = ownWords(prompt).trim().replace(LOOKALIKE, 'feature');
  if (NOT_NOW.test(text) || HANDING_OVER.test(text)) return false;
  if (LABELLED.test(text)) return true;
  const context = { reportsFault: FAULT.test(text), namesLack: LACK.test(text) };
  return sentencesOf(text).some((clauses) => {
    const { rest, asked } = withoutLeadIn(clauses[0] ?? '');
    if (!asked && QUESTION.test(rest)) return false;
    // "Don't add a modal, a toast or a banner" goes on refusing after its commas.
    return clauses.some(
      (clause, at) => !(at > 0 && REFUSING.test(rest) && !/^(just|but|instead)/.test(clause)) && asks(clause, context),
    );
  });
}

function withoutLeadIn(clause: string): { rest: string; asked: boolean } {
  const asking = ASKING.exec(clause);
  const lead = asking ?? FILLER.exec(clause);
  if (!lead) return { rest: withVerbRespelled(clause), asked: false };
  const inner = withoutLeadIn(clause.slice(lead[0].length));
  return { rest: inner.rest, asked: inner.asked || asking !== null };
}

function asks(clause: string, { reportsFault, namesLack }: { reportsFault: boolean; namesLack: boolean }): boolean {
  const { rest, asked } = withoutLeadIn(clause);
  const after = (verb: RegExp) => (verb.test(rest) ? rest.replace(verb, '') : undefined);
  if (GO_AHEAD.test(rest)) return namesLack && !reportsFault;
  if (
    FAULT.test(rest) ||
    (/^make sure|^(?:added|\w+ing) /.test(asked && !rest.startsWith('make') ? '' : rest) && !RULE.test(rest))
  )
    return false;

  const made = after(MAKING);
  if (made !== undefined) return isNewThing(made) && (!reportsFault || OF_THE_APP.test(objectOf(made)));
  // Beside a fault, anything less plain tells how the app was meant to work already.
  if (reportsFault) return false;
  if (ENDS_IN_PART.test(objectOf(after(PLACING) ?? '')) && /^\w+ (?:me )?an? /.test(rest))
    return isNewThing(after(PLACING) ?? '');
  if (CHORE.test(rest)) return false;

  const wished = after(WISHING);
  if (wished !== undefined) {
    if (/^(?:you|to)\b(?! (?:be able|could))/.test(wished) && !/\bif you could/.test(rest)) return false;
    return EMPOWERING.test(rest) || (OF_THE_APP.test(wished) && isNewThing(wished));
  }
  const behaviour = after(BEHAVING);
  if (behaviour !== undefined && !TO_THE_AGENT.test(behaviour) && !FILE_NAME.test(rest)) {
    if (EMPOWERING.test(rest) || OF_THE_APP.test(rest) || /^(?:allow|give each) /.test(rest)) return true;
  }
  if (CHANGING.test(rest)) return EMPOWERING.test(rest) || (NEW_BEHAVIOUR.test(rest) && OF_THE_APP.test(rest));
  const subject = RULE.exec(rest)?.[1];
  return subject !== undefined && (OF_THE_APP.test(subject) || /ing /.test(subject) || EMPOWERING.test(rest));
}

/** The words up to the first preposition or comma. */
function objectOf(text: string): string {
  return text.split(OBJECT_END, 1)[0] ?? '';
}

function isNewThing(text: string): boolean {
  const thing = text.replace(/^(?:in |support for |(?:an? )?(?:new |simple |basic )?version of )/, '');
  const object = objectOf(thing).replace(/ component$/, '');
  const place = thing.slice(object.length).split(/,| and | so | that | where /, 1)[0] ?? '';
  if (object === '' || VAGUE.test(object) || CHORE_PLACE.test(place)) return false;
  if (ENDS_IN_PART.test(object)) return true;
  if (CHORE.test(object) || ENDS_IN_WRITING.test(object) || FILE_NAME.test(object)) return false;
  if (/\bcomments?$/.test(object)) return !/^(?:an? |some |more |the |inline )/.test(object) && OF_THE_APP.test(place);
  return PART.test(thing) || !FILE_NAME.test(place);
}
