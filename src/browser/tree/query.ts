import { type Check, holds, type Observed } from '../../flow/check.ts';
import type { CssPart, Locator, LocatorPart } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { type Bindings, fill, includedPart, matcherOf, type Phrase } from '../../flow/phrase.ts';
import { collapse } from '../../flow/text.ts';
import { matchedText, sourceText } from './node-text.ts';
import { elementsOf, isFrame, type PageTree } from './page-tree.ts';

/** One run of a flow: what locators and checks need besides the page. */
export interface Run {
  bindings: Bindings;
  testIdAttribute: string;
  baseURL: string;
}

type Test = (node: PageNode) => boolean;

/** What a locator finds in a tree, by Playwright's rules. It can ask about a page that is no longer there. */
export function query(tree: PageTree, locator: Locator, run: Run, from = tree.root): PageNode[] {
  return compile(tree, locator, run)([from]);
}

/** Whether a check would have passed on a tree. */
export function holdsIn(tree: PageTree, check: Check, run: Run): boolean {
  const elements = check.on ? query(tree, check.on, run).map(observe) : [];
  return holds(check, { elements, url: tree.url, title: tree.title, baseURL: run.baseURL }, run.bindings);
}

function observe(node: PageNode): Observed {
  return {
    visible: !node.boxless,
    text: sourceText(node),
    value: node.value,
    checked: node.checked === true,
    disabled: !!node.disabled,
    attributes: node.states ?? {},
  };
}

function compile(tree: PageTree, locator: Locator, run: Run): (scopes: PageNode[]) => PageNode[] {
  const stages = locator.map((part) => stageFor(tree, part, run));
  return (scopes) => stages.reduce((nodes, stage) => stage(nodes), scopes);
}

function stageFor(tree: PageTree, part: LocatorPart, run: Run): (nodes: PageNode[]) => PageNode[] {
  switch (part.by) {
    case 'having': {
      const inner = compile(tree, part.inner, run);
      // Like Playwright's text search, this one also tries the scope itself.
      return (nodes) => nodes.filter((node) => inner([node]).length > 0);
    }
    case 'containing': {
      const matcher = matcherOf(part.text, run.bindings);
      const includes = typeof matcher === 'string' ? including(matcher) : undefined;
      return (nodes) =>
        nodes.filter((node) => includes?.(matchedText(node)) ?? (matcher as RegExp).test(sourceText(node)));
    }
    case 'selector':
      return () => [];
    case 'parent':
      return (nodes) => tree.inDocumentOrder(nodes.flatMap((node) => tree.parentOf(node) ?? []));
    case 'visible':
      return (nodes) => nodes.filter((node) => !node.boxless);
    case 'frame':
      return (nodes) => nodes.flatMap(elementsOf);
    case 'position':
      return (nodes) => nodes.slice(part.index, part.index + 1);
    default: {
      const test = testFor(part, run);
      return (scopes) => {
        const found = new Set<PageNode>();
        const search = (node: PageNode) => {
          for (const child of node.children) {
            if (typeof child === 'string') continue;
            if (test(child)) found.add(child);
            if (!isFrame(child)) search(child);
          }
        };
        for (const scope of scopes) {
          if (part.by === 'text' && test(scope)) found.add(scope);
          search(scope);
        }
        return [...found];
      };
    }
  }
}

function testFor(
  part: Exclude<
    LocatorPart,
    { by: 'selector' | 'having' | 'containing' | 'parent' | 'visible' | 'frame' | 'position' }
  >,
  run: Run,
): Test {
  if (part.by === 'css') return (node) => matchesCss(node, part);
  if (part.by === 'testid') return (node) => node.attributes?.[run.testIdAttribute] === part.id;
  if (part.by === 'role') {
    const named = part.name && textTest(part.name, run);
    return (node) => node.role === part.role && !node.ariaHidden && (!named || named(node.name ?? ''));
  }
  const { by } = part;
  const matches = textTest(part.text, run);
  if (by === 'label') return (node) => !!node.labels?.some((label) => matches(label));
  if (by !== 'text') return (node) => node.attributes?.[by] !== undefined && matches(node.attributes[by]);
  const holdsText: Test = (node) => matches(matchedText(node), sourceText(node));
  return (node) => holdsText(node) && !elementsOf(node).some(holdsText);
}

function textTest(phrase: Phrase, { bindings }: Run): (text: string, source?: string) => boolean {
  const included = includedPart(phrase);
  if (included) return including(fill(included, bindings));
  const matcher = matcherOf(phrase, bindings);
  if (typeof matcher !== 'string') return (text, source = text) => matcher.test(source);
  const wanted = collapse(matcher);
  return (text) => text === wanted;
}

function including(part: string): (text: string) => boolean {
  const wanted = collapse(part).toLowerCase();
  return (text) => text.toLowerCase().includes(wanted);
}

export function classesOf(node: PageNode): string[] {
  return node.attributes?.class?.split(/\s+/).filter(Boolean) ?? [];
}

function matchesCss(node: PageNode, { tag, className, attribute }: CssPart): boolean {
  if ((tag && node.tag !== tag) || (className && !classesOf(node).includes(className))) return false;
  const value = attribute && node.attributes?.[attribute.name];
  return !attribute || (value !== undefined && (attribute.value ?? value) === value);
}
