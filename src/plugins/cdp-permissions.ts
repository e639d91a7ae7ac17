import { HoverError } from '../project/errors.ts';
import type { Grants, Permission } from './permissions.ts';

type AnyOf = [Permission, ...Permission[]];

const ANY_PAGE_ACCESS: AnyOf = [
  'cdp.dom',
  'cdp.evaluate',
  'cdp.network',
  'cdp.navigate',
  'cdp.click',
  'cdp.input',
  'cdp.screenshot',
  'network.intercept',
  'extension.scripts',
  'extension.styles',
  'extension.overlay',
];

/** These read or write files with the browser's rights, past the plugin's own limits. */
const NEVER = /^(DOM\.(setFileInputFiles|getFileInfo)|Network\.loadNetworkResource)$/;

/** The first rule that matches a command or event decides. What matches none is not offered. */
const RULES: [RegExp, AnyOf][] = [
  [/^(Runtime|Log)\./, ['cdp.evaluate']],
  [/^Page\.(navigate|reload)$/, ['cdp.navigate']],
  [/^Page\.captureScreenshot$/, ['cdp.screenshot']],
  [/^Page\.(add|remove)ScriptToEvaluateOnNewDocument$/, ['extension.scripts']],
  [/^Page\.(enable|disable|get(FrameTree|LayoutMetrics|NavigationHistory))$/, ANY_PAGE_ACCESS],
  [/^Page\.(\w+Fired|frame[A-Z]\w+|lifecycleEvent|navigatedWithinDocument|javascriptDialog\w+)$/, ANY_PAGE_ACCESS],
  [/^DOM\.(enable|disable)$/, ANY_PAGE_ACCESS],
  [/^(DOM|DOMSnapshot|Accessibility)\./, ['cdp.dom']],
  [/^Performance\./, ['cdp.dom', 'cdp.evaluate']],
  [/^Network\.(setRequestInterception|continueInterceptedRequest)$|^Fetch\./, ['network.intercept']],
  [/^Network\./, ['cdp.network']],
  [/^Emulation\./, ['cdp.network', 'cdp.evaluate']],
  [/^Input\.dispatch(Mouse|Touch)Event$/, ['cdp.click']],
  [/^Input\.(dispatchKeyEvent|insertText)$/, ['cdp.input']],
  [/^CSS\./, ['extension.styles']],
  [/^Overlay\./, ['extension.overlay']],
];

export function requireCdp(grants: Grants, name: string): void {
  const rule = NEVER.test(name) ? undefined : RULES.find(([pattern]) => pattern.test(name));
  if (!rule) throw new HoverError(`${name} is not offered to plugins, whatever their permissions.`);
  grants.require(name, ...rule[1]);
}

/** For the steps that a plugin performs itself. */
export function requireVerb(grants: Grants, verb: string): void {
  const what = `The step ${verb}`;
  if (/^(goto|back|reload|tab)$/.test(verb)) grants.require(what, 'cdp.navigate');
  else if (/click$|^(hover|check|uncheck|drag|scroll|dialog)$/.test(verb)) grants.require(what, 'cdp.click');
  else if (/^(fill|type|press|select|upload)$/.test(verb)) grants.require(what, 'cdp.input');
  else grants.require(what, verb === 'expect' ? 'cdp.dom' : 'cdp.network');
  if (verb === 'upload' && !grants.has('filesystem.read', '.'))
    throw new HoverError(grants.denial(what, 'filesystem.read', '.'));
}
