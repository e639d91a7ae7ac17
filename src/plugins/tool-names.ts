const WEAVETAB_NAMES = new Map([
  ['browser_map', 'browser_snapshot'],
  ['browser_eval', 'browser_evaluate'],
]);

/** Plugins may override or remove a tool by the name that it has in Weavetab. */
export function ourToolName(name: string): string {
  return WEAVETAB_NAMES.get(name) ?? name;
}
