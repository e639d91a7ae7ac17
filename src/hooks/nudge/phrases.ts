/** Alternatives for a pattern, written apart by white space. `_` is a space inside one. */
const anyOf = (list: string) => `(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;
const starts = (list: string) => new RegExp(`^${anyOf(list)}(?![\\w-])[ ,]*`);
const holds = (list: string) => new RegExp(`(?:^| )${anyOf(list)}(?!\\w)`);

const WELCOME = '(?:nice|great|cool|good|helpful|useful|handy|awesome|neat|lovely|better)';

export const FILLER = starts(`
  ok(?:ay)? alright hey hi hello so now next(?:_up)? then also and but first(?:ly)? second(?:ly)? finally lastly
  additionally great good nice cool perfect thanks yes yeah actually just simply quickly kindly maybe please pls plz
  i_think i_was_thinking claude honestly ideally basically btw oh
  (?:right|for)_now from_now_on by_default one_more_thing`);

export const ASKING = starts(`
  (?:can|could|would|will)_(?:you|u|we)(?:_mind|_be_able_to)? lets let_us go_ahead_and try_to try_and help_me(?:_to)?
  (?:i|we)_(?:also_)?(?:want|need|would_like)_(?:you_)?to (?:id|wed)_(?:like|love)_(?:you_)?to (?:i|we)_wanna
  (?:want|need)_to (?:we|you)_(?:should|could|must|have_to) (?:im|i_am|were|we_are)_(?:trying|going|looking)_to
  time_to start begin_by your_(?:task|job)_is_to the_(?:goal|task|next_step)_is_to how_about what_about what_if_we
  any_chance_(?:you|we)_(?:could|can) (?:is_it|would_it_be)_possible_to why_dont_(?:we|you)`);

export const WISHING = starts(`
  (?:what_)?(?:(?:i|we)_(?:also_|really_|still_|now_)?(?:want|need|would_like|would_love)|(?:id|wed)_(?:really_)?(?:like|love))(?:_is)?(?:_for)?
  i_wish needs? (?:how|what)_about(?=_an?_) (?:(?:can|could)_(?:i|we)|lets)_(?:also_)?(?:have|get)(?!_rid|_the_) were_missing (?:the|our|this)_\\w+(?:_\\w+)?_(?:needs(?!_to)|could_use|is_missing) there_(?:should|needs_to|must)_be
  (?:it_would|itd|would|it_will)_be_(?:\\w+_)?${WELCOME}(?:_to_have|_if|_to)?`);
/** Somebody else's wish: "customers keep asking for", "sales wants". */
export const PASSING_ON = new RegExp(
  `^(?!i |we |you |it )((?:(?!that |which |who )[\\w-]+ ){1,4}?)${anyOf(`
    wants? needs?(?!_to) would_(?:like|love) (?:(?:is|are|keeps?|ha(?:s|ve)_been)_)?(?:asking|asked|begging)_for requested`)} `,
);
/** A wish that follows the thing wished for. */
export const WISH_AFTER = new RegExp(` (?:would be (?:\\w+ )?${WELCOME}\\b.*|(?:please|pls|plz)\\W*)$`);

/** "On the cart page", which people put before a request without a comma. */
export const SETTING =
  /^(?:on|in|for|under|inside) (?:the|our|my|each|every) (?:\S+ ){0,3}?(?:page|screen|view|form|tab|section|dashboard|\w*bar|header|footer|modal|app|list|table),? |^in \S+\.(?:[jt]sx|vue|svelte|html),? /;
/** "When a customer pays", which makes what follows a rule of the app. */
export const TRIGGER =
  /^(?:when(?:ever)?|if|after|once|before) (?!i |im |you|we |it |its |that |this |possible|needed|so\b)/;

/** What follows such a condition tells what happens now. */
export const OBSERVING = /, (?:it|theres|they|i|we) (?!should)/;

/** Verbs that ask for something new, unless their object is a chore. */
export const MAKING = starts(`
  add(?:ing|ed)? implement(?:ing)? build(?:ing)?(?:_out)?(?:_me)? creat(?:e|ing) develop introduc(?:e|ing)
  integrat(?:e|ing) incorporate support offer embed scaffold paginate auto-?save wire_up hook_up`);

/** Verbs that people use both for the app and for the agent, so the rest has to speak of the app. */
export const BEHAVING = starts(`
  show(?:ing)? display(?:ing)? hide enable disable send e-?mail notify warn alert prompt ask redirect sort filter group
  highlight prevent block require limit restrict lock validate remember persist store save track calculate sync
  render expose provide generate connect set_?up extend include let(?:ting)? allow(?:ing)? give auto\\w+ reject charge
  expire enforce force cap pop_up gr[ae]y_out reward remind flag suggest recommend`);

/** Verbs so general that their object itself has to be a part of the app. */
export const PLACING = starts('make write put place insert have get do ship design code');
export const CHANGING = starts('make making have update change modify turn replace enhance improve');
export const NEW_BEHAVIOUR = holds(`
  so_(?:that_)?(?:it|they|when|the|an?|each|only|\\w+ing) to_(?:show|display|include|support|allow|ask|have|let|send|accept)
  into_an? with_an? (?!(?:(?:re)?us|read|maintain|test|scal|reli|avail|null|(?:im)?mut|vari|port|access|compat|poss|vis|configur|understand|st|t|en|dis)e?[ai]ble)\\w+[ai]ble
  live in_real_?time automatically accept
  required optional mandatory remember redirect (?:appear|open|close|show|update|expire|refresh)_(?:when|on|after|every|if|auto\\w+)`);

export const EMPOWERING = holds(`
  be_able_to possible_to (?:a_way|(?:the_)?ability|an_option|the_option)_(?:to|for)
  (?:so|so_that|where|if)_(?:\\w+_){1,2}(?:can|could)`);
/** A subject and what it should do. */
export const RULE =
  /^(?!i |we |you |it |that |this |they (?!should be able))((?:[\w-]+ ){1,9}?)(?:should|must|needs? to|ha(?:s|ve) to) (?!have been|work|be (?:fine|ok|there|in|working|fixed)|pass|already)/;
export const LABELLED =
  /^(?:(?:new )?feat(?:ure)?(?: request)?(?:\(.*?\))?!?:|as an? [\w -]{2,30},? i (?:want|need|would|should|can)|user story)/;
/** "Build it" asks for a feature only after a prompt has said what is lacking. */
export const GO_AHEAD = /^(?:add|build|implement) (?:it|one|this|that)(?: to (?:the )?[\w-]+(?: page)?)?\W*$/;
export const LACK = holds('no_way_to has_no theres_no there_is_no wants? asking_for asked_for ticket feature story');

export const NOT_NOW = holds(`
  no_code dont_(?:write_(?:any_)?)?code dont_(?:implement|build|change|write|do)_(?:it|this|that|anything) brainstorm\\w*
  what_do_you_think (?:just|only)_(?:a_)?(?:plan|explain|answer) without_(?:writing|changing)_(?:any|the)`);
/** What follows such an opening is material to read, whatever it says. */
export const HANDING_OVER = /^(?:\w+ ){0,2}(?:review|summari[sz]e|translate|explain|proofread|reword|write)\b[^.\n]*:/;
export const QUESTION = starts('why how what whats which where who does do did is are was has should');
export const TENDING = starts(`
  fix test check review remove delete revert debug explain refactor rename run open restart update move cent(?:er|re) style`);
export const REFUSING = starts('dont do_not never no_need avoid stop instead_of rather_than hold_off');
export const FAULT = holds(`
  broken? breaks crash\\w* bug (?:is|are|keeps?)_failing throws? anymore no_longer nothing_happens works?_again
  (?:doesnt|does_not|dont|isnt|not|stopped)_(?:work|working|load|loading|showing) but_(?:it|its|i|they|now|nothing)
  (?:i|im)_(?:get|got|getting) (?:is|its|it)_still`);

export const TO_THE_AGENT = /^(?:me|us|my|your|it|this|that)\b(?! (?:drag|pick|choose|select|upload|filter|sort|edit))/;
export const VAGUE = starts(`
  it one them this that these those both all everything something anything more your and with in on to for fail\\w* back`);
/** "Create account is broken" starts with a button's name and not with a verb. */
export const HAS_OWN_VERB = holds('is isnt was are does doesnt throws fails failed crashes gives returns broke');
export const OBJECT_END = new RegExp(
  `[,.;:!?(](?: |$)| ${anyOf(`
    to for in on at of with that which where so from into under above below around about when while if and but as by
    using via like please pls next called named covering explaining describing showing between`)}\\b`,
);
/** Words of chores where they mean something else, and chores that take two words. */
export const LOOKALIKE =
  /\b(?:(?:log|sign)(?:s|ged|ging)?[ -](?:in|out|up)|(?:audit|activity) log|(?:qr|promo|discount|coupon|zip|postal|invite|verification|recovery|referral) code|version history|(?:product|account|user|file|event|payment) type|(?:csv|excel|bulk) import|payment method|todo (?:list|app)|(?:back|scroll|add|go)[ -]to[ -]\w+ (?:button|link)|infinite scroll(?:ing)?|drag[ -](?:and|n)[ -]drop)/g;
export const TWO_WORD_CHORE =
  /\b(?:pull request|error handling|source map|bug report|api client|write a blog post|(?:step|phase|task|item|block|option)(?: number)? \d+|review (?:comment|feedback))/g;
export const FILE_NAME = /(?:^| )(?:\.\w+|\S+\.(?:[cm]?[jt]sx?|json|md|ya?ml|toml|py|sh|txt|lock|css))\b/;
