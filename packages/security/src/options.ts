export interface SecurityOptions {
  /** Calls whose data is meant for others too, such as `GET /api/team/*`. The method is optional. */
  shared?: string[];
  /** Accounts that may see everything. By default, those with `admin` in their name. */
  privileged?: string[];
}

/** By hand, since this runs whenever the config is read and a schema library would slow every start. */
export function checkOptions(options: SecurityOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (name !== 'shared' && name !== 'privileged')
      throw new Error(`hoverweave-security has no option "${name}". It has shared and privileged.`);
    if (value !== undefined && !(Array.isArray(value) && value.every((item) => typeof item === 'string')))
      throw new Error(`The option ${name} of hoverweave-security must be a list of strings.`);
  }
  const odd = options.shared?.find((pattern) => !/^([A-Z]+ )?\//.test(pattern));
  if (odd !== undefined) throw new Error(`"${odd}" in the option shared must look like "GET /api/team/*".`);
}
