/** Splits a selector list as the browser has spelled it, where strings are in double quotes and comments are gone. */
function selectorsIn(list: string): string[] {
  const selectors = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/"(?:\\.|[^"\\])*"|\\.|./gs)) {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    if (token === ',' && depth === 0) selectors.push('');
    else selectors[selectors.length - 1] += token;
  }
  return selectors.map((selector) => selector.trim());
}

function prefixRules(rules: CSSRuleList, prefix: string): void {
  for (const rule of rules) {
    // A nested rule is relative to its parent, a scoped one to its scope, and the steps of @keyframes are no selectors.
    if (rule instanceof CSSStyleRule)
      rule.selectorText = selectorsIn(rule.selectorText)
        .map((selector) => (/^:(root|host)$/.test(selector) ? prefix : `${prefix} ${selector}`))
        .join(', ');
    else if (rule instanceof CSSGroupingRule && !('start' in rule)) prefixRules(rule.cssRules, prefix);
  }
}

/** A plugin's styles, parsed by the browser, with every selector confined to the time that its mode is on. */
export function namespacedSheet(css: string, pluginName: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  prefixRules(sheet.cssRules, `[data-plugin-active="${CSS.escape(pluginName)}"]`);
  return sheet;
}

/** The mode's colour, and the bar where there are modes to choose. In a sheet, so that they leave nothing in the DOM. */
export function modeSheet(hasModes: boolean, accent: string | undefined): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`.hover {} ${hasModes ? '.mode-bar { display: block }' : ''}`);
  if (accent && CSS.supports('color', accent))
    (sheet.cssRules[0] as CSSStyleRule).style.setProperty('--accent', accent);
  return sheet;
}
