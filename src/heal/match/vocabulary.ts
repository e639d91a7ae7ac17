const groupsOf = (text: string) => text.split('|').map((group) => group.trim().split(/\s+/));

/** Each word of a group stands for the group's first. */
function tableOf(text: string): Map<string, string> {
  return new Map(groupsOf(text).flatMap((group) => group.map((word) => [word, group[0] as string] as const)));
}

const setOf = (text: string) => new Set(text.trim().split(/\s+/));

/** Words that are written apart or together. */
export const COMPOUNDS: [RegExp, string][] = [
  [/\b(sign|log) ?(in|on)\b/g, 'signin'],
  [/\b(sign|log) ?(out|off)\b/g, 'signout'],
  [/\bsign ?up\b|\bcreate (an |your |my )?account\b/g, 'signup'],
  // A keyboard shortcut at the end is no part of the wording.
  [/( (ctrl|cmd|alt|shift))+ \w$/g, ''],
  [/\bcheck out\b/g, 'checkout'],
  [/\be mail\b|\be ?mail address\b/g, 'email'],
  [/\buser name\b/g, 'username'],
  [/\b(tele)?phone( number)?\b/g, 'phone'],
  [/\b(zip|post|postal) ?code\b/g, 'postcode'],
  [/\b(last|family) name\b|\bsurname\b/g, 'last name'],
  [/\bgiven name\b|\bforename\b/g, 'first name'],
  [/\b(never mind|not now|no thanks)\b/g, 'cancel'],
  [/\b(do|can|won|don) ?(no)?t\b/g, 'not'],
];

/** Two spellings of one thing, which no page would put side by side. */
export const SAME_WORDS = tableOf(
  `signup register | cart basket bag trolley | setting preference | ok okay | all everything | quantity qty | color colour |
  favorite favourite | catalog catalogue | info information | previous prev | shipping delivery | coupon voucher |
  config configuration | admin administration | sync synchronise synchronize | doc documentation | repo repository |
  stat statistic | org organisation organization | env environment | app application`,
);

/** They say nothing about which control it is. */
export const FILLERS = setOf(
  'a an the your my our this that to for of by please now here change button btn link field input box control optional required',
);

/** An id starts with one of these by convention. */
export const ID_PREFIXES = setOf('app ui js qa e2e el');

/** Near enough for a new caption, though a page may have both. */
export const SYNONYMS = tableOf(
  `save submit apply confirm ok done update store commit finish complete | add create new insert attach |
  buy order purchase pay checkout | continue next proceed | edit modify | search find lookup filter |
  export download | import upload | open view show see display | allow grant permit authorize authorise accept approve |
  send post | publish release deploy | book reserve | start begin run launch | choose select pick | copy duplicate clone |
  message note comment | alert notification warning | user member person | refresh reload | restart reboot | help support |
  delete remove erase trash bin discard | suspend deactivate disable block | cancel close dismiss | clear reset`,
);

/** What a control does when acting on it by mistake does harm, or undoes the flow. */
export const GRAVE_KINDS = tableOf(
  `delete remove erase trash bin discard destroy purge wipe drop terminate uninstall empty void loschen entfernen supprimer
  effacer eliminar borrar excluir apagar elimina verwijderen usun удалить 删除 刪除 削除 삭제 |
  suspend deactivate disable block ban revoke lock unsubscribe unpublish disconnect pause stop mute sperren |
  cancel close dismiss back abort deny decline reject refuse skip abbrechen schließen annuler fermer cancelar cerrar
  annulla annuleren отмена 取消 キャンセル 취소 |
  signout leave quit exit abmelden deconnexion | clear reset revert undo restore | archive | refund | report flag`,
);

/** What a form's one submit button does not turn into by getting a new caption. */
export const OTHER_DEEDS = setOf(
  'print preview share export download copy duplicate help edit refresh draft later check validate test estimate',
);

/** They make another action of the same verb: Publish, and Publish later. */
export const QUALIFIERS = setOf(
  'all every everything everyone and later draft as copy only another other more selected anyway permanently forever without with plus',
);

/** They make a second thing of the same sort: Address, and Previous address. */
export const COUNTERPARTS = setOf('previous former old second secondary alternative alternate backup repeat');

export const NEGATIONS = setOf('not no never');

export const OPPOSITES = groupsOf(
  `show hide | on off | enable disable | next previous | up down | start end | start stop | import export | upload download |
  signin signup | open close | increase decrease | increment decrement | more less | more fewer | min max |
  minimum maximum | first last | billing shipping | old new | current new | public private | yes no | in out |
  left right | add remove | ascending descending | expand collapse | buy sell | deposit withdraw | outward return |
  departure arrival | light dark | undo redo | monthly yearly | monthly annual | weekly monthly | daily weekly |
  plus minus | like dislike | read unread | join leave | before after | home work | sent received`,
);

/** Two fields that share only such a word have nothing in common. */
export const GENERIC_NOUNS = setOf('name address number date code time type value text title option item');

/** They hold much else, so deleting one is not what a plain Delete did. */
export const WHOLES = setOf('account org workspace project team');

/** They leave the meaning to the next word, as in Make changes. */
export const LIGHT_VERBS = setOf('make get do');

/** Words for whatever a page is about. */
export const CONTENT_NOUNS = setOf('item entry record page post article story note card document doc element');

/** Deeds whose pictures an app uses for many things: a pencil, a plus, a bin, an arrow, a cog. One of each synonym. */
export const STOCK_DEEDS = setOf('edit add delete export import setting');

/** How a placeholder asks for what a label would just name. */
export const PROMPTS = setOf('enter type write add choose select pick search find');

/** They say what sort of control it is, or that it shows something, and not what it is about. */
export const WIDGET_WORDS = setOf(
  'menu dropdown option picker selector panel pane dialog tab icon toggle open show view display as',
);

/** To close one of these is only to hide it. */
export const PANELS = setOf('panel pane sidebar drawer menu toolbar');

/** What a page shows when the code behind a caption has failed. */
export const BROKEN_TEXT =
  /\b(undefined|null|NaN|Invalid Date)\b|\[object \w+\]|\{\{(?!unique|env:)|\$\{|%[sd]\b|\ufffd|^[a-z][\w-]*(\.[a-z][\w-]*)+$|^[A-Z]+(_[A-Z]+)+$|\b(missing translation|translation missing)\b/;
