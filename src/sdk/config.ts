/** The settings of `hover.config.ts` or `hover.config.mjs`. */
export interface HoverConfig {
  /** Puts the app's data back before every replay: a shell command, or a URL or path that gets a POST. */
  reset?: string;
  /** Origins besides the app's own into which secrets may be typed, such as a sign-in provider. */
  origins?: string[];
  /** `false` turns the browser's own sandbox off, for machines that cannot run it. It is always off as root. */
  sandbox?: boolean;
}

export function defineConfig(config: HoverConfig): HoverConfig {
  return config;
}
