import type { Frame, Page } from 'playwright-core';
import {
  AGENT_KEY,
  IDS_PER_DOCUMENT,
  type PageAgent,
  type PageNode,
  type Reading,
  type WireNode,
} from '../flow/page-node.ts';
import { within } from '../support/activity.ts';
import { isFrame, PageTree } from './tree/page-tree.ts';

interface Document {
  firstId: number;
  version: number;
  nodes: Map<number, PageNode>;
}

type OnReading = (reading: Reading) => void;

// Past this, the nodes that have left the page are let go by reading it whole again.
const MAX_REMEMBERED = 400_000;
const FRAME_PATIENCE = 1500;

let documents = 0;

/** Calls the script in a frame. Gives `undefined` where there is none, as on the browser's error pages. */
export function askAgent<Name extends 'read' | 'beginStep' | 'untilQuiet' | 'sighted'>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageAgent[Name]>
): Promise<Awaited<ReturnType<PageAgent[Name]>> | undefined> {
  return frame.evaluate(`window[Symbol.for("${AGENT_KEY}")]?.${name}(...${JSON.stringify(args)})`);
}

/** Keeps a copy of a page's tree, and fetches only the parts that changed. */
export class Mirror {
  readonly #page: Page;
  readonly #testIdAttribute: string;
  readonly #documents = new WeakMap<Frame, Document>();
  readonly #elementIds = new WeakMap<Frame, number>();
  readonly #silent = new WeakMap<Frame, string>();
  #last = PageTree.EMPTY;

  constructor(page: Page, testIdAttribute: string) {
    this.#page = page;
    this.#testIdAttribute = testIdAttribute;
  }

  /** `onReading` gets each frame's reading, for what it holds besides the tree. */
  async read(onReading: OnReading): Promise<PageTree> {
    const { root = PageTree.EMPTY.root, ...rest } = (await this.#readFrame(this.#page.mainFrame(), onReading)) ?? {
      url: this.#page.url(),
      title: '',
    };
    const same = root === this.#last.root && rest.url === this.#last.url && rest.title === this.#last.title;
    if (!same) this.#last = new PageTree(root, rest);
    return this.#last;
  }

  frameOf(node: PageNode): Frame | undefined {
    const firstId = node.id - (node.id % IDS_PER_DOCUMENT);
    return this.#page.frames().find((frame) => this.#documents.get(frame)?.firstId === firstId);
  }

  /** Asks every frame. One that has not loaded or runs no scripts is given up on until it navigates. */
  askFrames<T>(ask: (frame: Frame) => Promise<T>): Promise<(T | undefined)[]> {
    return Promise.all(
      this.#page.frames().map((frame) => (frame.parentFrame() ? this.#patiently(frame, ask) : ask(frame))),
    );
  }

  async #patiently<T>(frame: Frame, ask: (frame: Frame) => Promise<T>): Promise<T | undefined> {
    const url = frame.url();
    if (!url || this.#silent.get(frame) === url) return undefined;
    const asking = ask(frame).then(
      (value) => ({ value }),
      () => ({ value: undefined }),
    );
    const answer = await within(FRAME_PATIENCE, asking);
    if (!answer) {
      this.#silent.set(frame, url);
      void asking.then(() => this.#silent.delete(frame));
    }
    return answer?.value;
  }

  async #readFrame(
    frame: Frame,
    onReading: OnReading,
  ): Promise<(Omit<Reading, 'root'> & { root?: PageNode }) | undefined> {
    const last = this.#documents.get(frame);
    const known =
      last && last.nodes.size < MAX_REMEMBERED ? { firstId: last.firstId, version: last.version } : undefined;
    const request = { firstId: ++documents * IDS_PER_DOCUMENT, known, testIdAttribute: this.#testIdAttribute };
    const json = await askAgent(frame, 'read', request);
    if (!json) return undefined;
    const reading: Reading = JSON.parse(json);
    const nodes = last && known?.firstId === reading.firstId ? last.nodes : new Map<number, PageNode>();
    this.#documents.set(frame, { firstId: reading.firstId, version: reading.version, nodes });
    const root = fromWire(reading.root, nodes);
    onReading(reading);
    if (!root.framed) return { ...reading, root };

    const contents = new Map<number | undefined, PageNode | undefined>();
    const readChild = async (child: Frame) => {
      const id = await this.#elementIdOf(child);
      if (id !== undefined) contents.set(id, (await this.#readFrame(child, onReading))?.root);
    };
    await Promise.all(frame.childFrames().map((child) => this.#patiently(child, readChild)));
    return { ...reading, root: withFrames(root, contents) };
  }

  async #elementIdOf(frame: Frame): Promise<number | undefined> {
    if (this.#elementIds.has(frame)) return this.#elementIds.get(frame);
    const element = await frame.frameElement();
    const id = await element.evaluate(
      (node, key) => (Reflect.get(window, Symbol.for(key)) as PageAgent).idOf(node),
      AGENT_KEY,
    );
    await element.dispose();
    if (id !== undefined) this.#elementIds.set(frame, id);
    return id;
  }
}

function fromWire(wire: WireNode, nodes: Map<number, PageNode>): PageNode {
  if (typeof wire === 'number') return nodes.get(wire) as PageNode;
  const node = wire as PageNode;
  node.children = wire.children.map((child) => (typeof child === 'string' ? child : fromWire(child, nodes)));
  nodes.set(node.id, node);
  return node;
}

function withFrames(node: PageNode, contents: Map<number | undefined, PageNode | undefined>): PageNode {
  if (!node.framed) return node;
  const content = contents.get(node.id);
  if (isFrame(node)) return content && !node.boxless ? { ...node, children: [content] } : node;
  return {
    ...node,
    children: node.children.map((child) => (typeof child === 'string' ? child : withFrames(child, contents))),
  };
}
