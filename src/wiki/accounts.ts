import type { Environment } from '../project/environments.ts';
import { accountVariable } from '../project/secrets.ts';

export interface AccountState {
  label: string;
  email?: string;
  variables: string[];
  /** Those of `variables` that have no value here. */
  missing: string[];
}

export function accountsOf({ accounts }: Pick<Environment, 'accounts'>, secrets: Map<string, string>): AccountState[] {
  return accounts.map(({ label, email }) => {
    const variables = [accountVariable(label, 'USER'), accountVariable(label, 'PASS')];
    return { label, email, variables, missing: variables.filter((name) => !secrets.has(name)) };
  });
}

type Named = Pick<Environment, 'id' | 'name' | 'url'>;

export const nameOf = ({ id, name, url }: Named) => name ?? id ?? url;

/** The entry of `environments.json` that `active.json` was copied from. */
export function entryFor<Entry extends Named>(entries: Entry[], active: Named | undefined): Entry | undefined {
  for (const key of ['id', 'name', 'url'] as const) {
    const entry = active?.[key] && entries.find((each) => each[key] === active[key]);
    if (entry) return entry;
  }
  return undefined;
}
