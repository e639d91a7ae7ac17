import type { Locator } from '../../flow/locator.ts';
import { type Phrase, phraseOf, REST } from '../../flow/phrase.ts';
import { tidy } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { bestLocator } from '../locate/choose.ts';
import { findContainers } from '../locate/match.ts';
import type { Session } from '../session.ts';
import { containerText, type Naming, readTarget, searchIn, wantedBy } from './find.ts';

/** A target as a locator, word for word, for elements that are not on the page to be looked at. */
export function literalLocator(session: Session, written: string, exact: boolean): Locator | undefined {
  const target = readTarget(session, written);
  if (target.by === 'ref') return undefined;
  const words = phraseOf(tidy(target.name ?? ''), session.driver.run.bindings);
  const text: Phrase = exact ? words : [REST, ...words, REST];
  if (target.by === 'css') return [{ by: 'selector', css: target.name }];
  if (target.by === 'testid') return [{ by: 'testid', id: target.name }];
  if (target.by !== 'role') return [{ by: target.by, text }];
  const { role, name } = target;
  if (/^(clickable|editable|scrollable)$/.test(role)) return name ? [{ by: 'text', text }] : undefined;
  if (role === 'iframe') return [name ? { by: 'title', text } : { by: 'css', tag: role }];
  if (!name) return [{ by: 'role', role }];
  // These are named by a text that they hold.
  if (!/^(row|listitem|article|status|alert|paragraph|dialog)$/.test(role)) return [{ by: 'role', role, name: text }];
  return [
    { by: 'role', role },
    exact ? { by: 'having', inner: [{ by: 'text', text }] } : { by: 'containing', text: words },
  ];
}

/** The same, inside the step's container. */
export async function scopedLiteral(session: Session, naming: Naming, exact: boolean): Promise<Locator> {
  const own = literalLocator(session, naming.on, exact);
  if (!own) throw new HoverError(`Name the element by role, text or test id here, and not as ${naming.on}.`);
  if (naming.in === undefined) return own;
  const containers = findContainers(
    searchIn(session),
    await wantedBy(session, naming.in),
    await wantedBy(session, naming.on),
  );
  const [container] = containers;
  if (container && containers.length === 1)
    return [...bestLocator(container, session.setting(containerText(session, naming))), ...own];
  const wanted = await wantedBy(session, naming.in);
  // A container that has gone holds nothing. One that never was is a slip, and would pass for ever.
  const hasBeen = [session.driver.tree, ...session.actions.slice(-20).map(({ outcome }) => outcome.before)].some(
    (tree) => findContainers(searchIn(session, tree), wanted).length > 0,
  );
  const scope = literalLocator(session, naming.in, true);
  if (!scope || !hasBeen || wanted.by === 'text')
    throw new HoverError(`Nothing visible matches the container ${naming.in}. Name it by its role and text.`);
  return [...scope, ...own];
}
