/** What Playwright 1.66 turns off. Chromium reads only the last such switch, so ours has to repeat it. */
const PLAYWRIGHTS = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LensOverlay',
  'MediaRouter',
  'PaintHolding',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'TcpPortRandomizationWin',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'AimEnabled',
  'PreconnectToSearch',
  'msForceBrowserSignIn',
  'msEdgeUpdateLaunchServicesPreferredVersion',
];

/** Chrome loads its address bar's popups as two more pages for each context, headless too. That costs more than ours. */
const ADDRESS_BAR = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'];

/** For a browser that our version of Playwright launches. */
export const BROWSER_SWITCHES = [
  `--disable-features=${[...PLAYWRIGHTS, ...ADDRESS_BAR].join(',')}`,
  // An error page would reload itself once the app is up, and cut short the navigation that we start.
  '--disable-auto-reload',
];

/** Our switches and some more. Features that both turn off, or on, are joined into one switch. */
export function switchesWith(more: string[]): string[] {
  const lists = new Map<string, string[]>();
  const others: string[] = [];
  for (const arg of [...BROWSER_SWITCHES, ...more]) {
    const [, name, features = ''] = /^(--(?:en|dis)able-features)=(.*)/.exec(arg) ?? [];
    if (name) lists.set(name, [...(lists.get(name) ?? []), features]);
    else others.push(arg);
  }
  return [...[...lists].map(([name, features]) => `${name}=${features.join(',')}`), ...others];
}
