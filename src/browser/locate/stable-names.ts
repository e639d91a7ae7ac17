const GENERATED =
  /^(radix|mui|headlessui|ember|react-|rc[-_]|downshift|css-|sc-|jss|svelte-|ng-|_|cdk-|el-id|v-|yui|ext-|chakra-|mantine-)/i;
const STATE =
  /(^|[-_])(is|has|active|selected|focus|focused|hover|hovered|open|opened|closed|disabled|enabled|checked|current|show|shown|hidden|visible|loading|dirty|pristine|touched|valid|invalid|odd|even|first|last|fade|expanded|collapsed|ready)($|[-_])/i;
const UTILITY =
  /^-?([mp][trblxyse]?|[whdz]|min|max|gap|space|text|font|bg|border|rounded|shadow|flex|grid|col|row|items|justify|align|self|overflow|inline|block|relative|absolute|fixed|sticky|top|left|right|bottom|cursor|transition|duration|opacity|leading|tracking|truncate|group|peer|float|pull|ring|outline|select|pointer|whitespace|shrink|grow|container|clearfix)($|-)|-(clearfix|ripple)$/;

/** Whether an id, test id or class looks chosen by a person, so that the next load has it too. */
export function isChosenName(name: string | undefined): name is string {
  if (!name || name.length > 60 || GENERATED.test(name) || !/^\p{L}[\p{L}\d_.:/[\] -]*$/u.test(name)) return false;
  // CSS modules end a name with a hash.
  if (/_(?=[a-z]*[A-Z])[A-Za-z]{5,6}$/.test(name)) return false;
  const words = name.split(/[^\p{L}\d]+|(?<=[a-z])(?=[A-Z])/u).filter(Boolean);
  if (words.filter((word) => word.length <= 2).length > 2) return false;
  return words.every(
    (word) =>
      /^(\p{L}+|[a-z]{4,}\d|e2e|i18n|a11y)$/iu.test(word) &&
      !/[^aeiouy\P{ASCII}]{6}|^[^aeiouy\P{ASCII}]{5}$/iu.test(word),
  );
}

/** Whether a class says what an element is, and not how it looks or what state it is in. */
export function isMeaningfulClass(name: string): boolean {
  return (
    /^[\w-]{3,}$/.test(name) &&
    isChosenName(name) &&
    !STATE.test(name) &&
    !/^(is|has)[A-Z]/.test(name) &&
    !UTILITY.test(name)
  );
}
