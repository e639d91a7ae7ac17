// What apps usually call things. These only tip the scales where comparing the accounts' answers leaves doubt.

const oneOf = (words: string) => new Set(words.split(' '));

/** Names a thing without saying what it is. */
export const ID_WORDS = oneOf('id uuid guid uid pk slug number no ref reference key code handle sku');
/** Wraps data without saying what it is. */
export const WRAPPERS = oneOf(
  'api v rest graphql gql rpc trpc data result item node edge row record list value payload content json response input variable param get by my all',
);
export const PEOPLE = oneOf(
  'user username owner customer account client buyer patient holder profile member employee student',
);
export const SELF = oneOf('me my self session user account profile whoami viewer customer auth current userinfo');
/** Someone who takes part in a record that need not be theirs. */
export const PARTIES = oneOf(
  'author creator created updated from to sender recipient assignee assigned member participant collaborator shared share seller reviewer editor reader viewer guest attendee',
);
export const PRIVATE_THINGS = oneOf(
  'order invoice payment receipt bill billing transaction statement payslip salary wallet card cart address message inbox conversation note document doc file attachment ticket booking reservation appointment prescription patient medical todo draft export secret private setting preference notification subscription account me',
);
export const PUBLIC_THINGS = oneOf(
  'product catalog catalogue category article post blog new tag country currency language locale translation plan faq help review comment store brand movie book recipe',
);
export const STAFF_AREAS = oneOf('admin internal staff backoffice superuser');

export const PERSONAL_FIELD = /e-?mail|phone|mobile|address|street|postcode|zip|birth|dob\b|balance|card|last4/i;
export const GRAVE_FIELD =
  /ssn|social_?security|passport|iban|salary|tax_?id|password|secret|api_?key|card_?number|diagnos/i;
/** About the answer rather than about its subject. */
export const ENVELOPE_FIELD =
  /^(__typename|jsonrpc|ok|success|(request|trace|correlation)_?id|timestamp|now|(server|generated)_?(time|at)|took|nonce|page|per_?page|page_?size|limit|offset|cursor)$|csrf|xsrf/i;

export const hasAny = (words: Iterable<string>, known: Set<string>): boolean =>
  [...words].some((word) => known.has(word));
