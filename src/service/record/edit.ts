import type { Outcome } from '../../browser/driver.ts';
import { confirmLocator } from '../../browser/live.ts';
import { bestLocator } from '../../browser/locate/choose.ts';
import type { Session } from '../../browser/session.ts';
import { pickOption } from '../../browser/steps/forms.ts';
import { perform } from '../../browser/steps/perform.ts';
import { addressOf, asSecret, assertMayReceive, readValue } from '../../browser/steps/values.ts';
import { labelOf } from '../../browser/tree/node-text.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Action } from '../../flow/action.ts';
import type { Locator } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { parseValue, phraseOf } from '../../flow/phrase.ts';

/** A person's work on one field, which becomes one step when they move on. */
export class Edit {
  readonly node: PageNode;
  /** Absent until they change the field. */
  value?: string;
  readonly #session: Session;
  readonly #tab: number;
  readonly #on: Promise<Locator>;
  readonly #finish: () => Promise<Outcome>;

  /** `before` is the page as it was before they touched the field. */
  constructor(session: Session, node: PageNode, before: PageTree) {
    const { driver } = session;
    const setting = { ...session.setting(), tree: before };
    this.node = node;
    this.#session = session;
    this.#tab = driver.tabs.current.index;
    this.#finish = driver.witness(before);
    // A select that sends its form may be gone before Playwright can confirm anything.
    this.#on = confirmLocator(driver, node, setting)
      .catch(() => undefined)
      .then((found) => found?.locator ?? bestLocator(node, setting));
  }

  async located(): Promise<void> {
    await this.#on;
  }

  /** For people, and without the value, which may be a password. */
  get description(): string | undefined {
    return this.value === undefined
      ? undefined
      : `Fill in ${JSON.stringify(labelOf(this.node).slice(0, 80) || 'a field')}`;
  }

  async record(): Promise<void> {
    const session = this.#session;
    const { node, value } = this;
    const on = await this.#on;
    const outcome = await this.#finish();
    if (value !== undefined && !node.options && parseValue(value).some((piece) => typeof piece !== 'string'))
      // The field holds "{{unique}}" as it was typed, and has to hold what that stands for.
      return perform(session, { do: 'fill', on: session.refs.of(node), value });
    const action = value === undefined ? openingClick(outcome) : await this.#entry(value);
    if (!action) return;
    session.assertRoom();
    session.record({ action: { ...action, tab: this.#tab, on }, outcome, targets: { on: node.id } });
  }

  async #entry(value: string): Promise<Pick<Action, 'do' | 'value'>> {
    const { driver } = this.#session;
    const { options, password } = this.node;
    if (options) {
      const [label = value] = options.find((option) => option[1] === value) ?? [];
      const isShared = options.filter(([other]) => other === label).length > 1;
      return {
        do: 'select',
        value: phraseOf(isShared ? value : (pickOption(options, label) ?? value), driver.run.bindings),
      };
    }
    if (!password || !value) return { do: 'fill', value: readValue(driver, value) };
    // The spec would type the secret there on every run.
    assertMayReceive(driver, '{{env:PASSWORD}}', this.#address);
    return { do: 'fill', value: await asSecret(driver, value) };
  }

  get #address(): string {
    return addressOf(this.#session.driver, this.node);
  }
}

/** A click into a field is a step only if it brought up something to act on, such as a calendar. */
function openingClick({ before, after }: Outcome): Pick<Action, 'do'> | undefined {
  return after.nodes.some((node) => node.act && !before.get(node.id)) ? { do: 'click' } : undefined;
}
