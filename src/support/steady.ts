import type { Locator, Page } from '@playwright/test';
import { loadedFrames, markSubject, removeMarks, subjectMark } from './marks.ts';
import { varyingTexts } from './varying-texts.ts';

/** What to keep out of a screenshot, besides times, dates and ids. */
export interface VaryingParts {
  /** Texts that give way to a stand-in. */
  texts?: (string | RegExp)[];
  /** Elements whose content does. */
  contents?: Locator[];
  /** Elements that are painted over. */
  pixels?: Locator[];
  /** Elements that are taken out, since they are not always there. */
  extras?: Locator[];
}

interface ShotOptions {
  mask: Locator[];
  fullPage?: boolean;
  timeout: number;
}

export const standInText = '•••';
const varyingMarks = { contents: 'data-hover-contents', pixels: 'data-hover-pixels', extras: 'data-hover-extras' };

/** They agree in two runs in a row, and not on another day or at another hour. */
const calendarWords =
  /\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|(?<=\bGood )(?:morning|afternoon|evening|night)\b|(?<=© ?(?:\d{4} ?[-–] ?)?)20\d\d\b/g;

/** The searches for what varies, in order. The last finds random ids by their look, so it misses some. */
export function varyingSearches(texts: (string | RegExp)[]): RegExp[] {
  const { randomId, ...certain } = varyingTexts;
  const words = texts.flatMap((text) => (typeof text === 'string' ? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : []));
  return [
    ...words.map((word) => new RegExp(word, 'gi')),
    ...Object.values(certain),
    calendarWords,
    ...texts.flatMap((text) => (typeof text === 'string' ? [] : new RegExp(text, `${text.flags.replace('g', '')}g`))),
    randomId,
  ];
}

/** Runs in the page. A box painted over a text would be as wide as the text, so the text itself is swapped. */
function swapVaryingTexts(given: { searches: RegExp[]; standIn: string; marks: typeof varyingMarks; kept: string }) {
  const { searches, standIn, marks, kept } = given;
  const swapped = new Map<Text, { own: string; shown: string }>();
  const roots = new Set<Document | ShadowRoot>();
  const paused = new Map<SVGSVGElement, number>();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`[${marks.extras}], [${marks.contents}] > * { display: none !important }
    [${marks.contents}]::before { content: "${standIn}" !important }`);
  const steady = (text: string) => searches.reduce((rest, search) => rest.replace(search, standIn), text);
  const oneLine = (text: string) => text.replace(/\s+/g, ' ');
  const ownText = (node: Text) => {
    const swap = swapped.get(node);
    return swap?.shown === node.data ? swap.own : node.data;
  };
  const swapRun = (run: Text[], parent: Element) => {
    const source = run.map(ownText).join('');
    const whole = oneLine(source);
    const isTime = parent.localName === 'time' && whole.trim() !== '';
    const wanted = parent.hasAttribute(marks.contents) ? '' : isTime ? standIn : steady(whole);
    // Line breaks may show, so they stay unless what varies spans one.
    const asWritten = wanted !== whole && oneLine(steady(source)) === wanted ? steady(source) : wanted;
    for (const [index, node] of run.entries()) {
      const own = ownText(node);
      const shown = wanted === whole ? own : index === 0 ? asWritten : '';
      if (shown !== own) swapped.set(node, { own, shown });
      if (node.data !== shown) node.data = shown;
    }
  };
  // Whether a toast is still there depends on the machine's speed.
  const announcers = '[role=status], [role=alert], [aria-live=polite], [aria-live=assertive]';
  const takeOutIfToast = (element: Element) => {
    if (element.closest('dialog, [role=dialog], [role=alertdialog]')) return;
    if (element.matches(`${kept}, :has(${kept}), main, :has(main)`)) return;
    const speaks = (child: Element) =>
      child.matches(announcers) || child.querySelector(announcers) || !child.textContent?.trim();
    const parent = element.parentElement;
    if (getComputedStyle(element).position === 'fixed') element.setAttribute(marks.extras, '');
    else if (parent && [...parent.children].every(speaks)) takeOutIfToast(parent);
  };
  const visit = (root: Document | ShadowRoot) => {
    if (!roots.has(root)) {
      roots.add(root);
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      observer.observe(root, { subtree: true, childList: true, characterData: true });
    }
    for (const element of root.querySelectorAll(':not(script, style, title, option)')) {
      if (element.shadowRoot) visit(element.shadowRoot);
      // Playwright stops the animations of CSS, and not those of SVG. After an hour all that end have ended.
      const drawing = element instanceof SVGAnimationElement && element.ownerSVGElement;
      if (drawing && !drawing.animationsPaused()) {
        paused.set(drawing, drawing.getCurrentTime());
        drawing.pauseAnimations();
        drawing.setCurrentTime(3600);
      }
      if (element.matches(announcers)) takeOutIfToast(element);
      if (element.matches('input, textarea, select')) {
        const { value, selectedOptions } = element as HTMLSelectElement;
        const text = selectedOptions?.[0]?.label ?? value;
        if (!element.matches('[type=checkbox], [type=radio]') && steady(text) !== text)
          element.setAttribute(marks.pixels, '');
        continue;
      }
      // Frameworks put one sentence into several nodes.
      const runs: Text[][] = [[]];
      for (const child of element.childNodes) {
        if (child instanceof Text) runs.at(-1)?.push(child);
        else if (child instanceof Element) runs.push([]);
      }
      for (const run of runs) swapRun(run, element);
    }
    observer.takeRecords();
  };
  const observer = new MutationObserver(() => visit(document));
  visit(document);
  const key = Symbol.for('hover-support.restore');
  Reflect.set(window, key, () => {
    observer.disconnect();
    for (const node of swapped.keys()) node.data = ownText(node);
    for (const [drawing, time] of paused) {
      drawing.setCurrentTime(time);
      drawing.unpauseAnimations();
    }
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    queueMicrotask(() => Reflect.deleteProperty(window, key));
  });
}

/** Calls `take` while times, dates, ids and the `varying` parts are masked, and then puts the page back as it was. */
export async function steadily<Subject extends Page | Locator, Result>(
  subject: Subject,
  varying: VaryingParts,
  take: (view: Subject, options: ShotOptions) => Promise<Result>,
): Promise<Result> {
  const target: Page | Locator = subject;
  const page = 'page' in target ? target.page() : target;
  const view = 'page' in target ? (await markSubject(target)).pinned : target;
  const frames = loadedFrames(page);
  try {
    for (const kind of ['contents', 'pixels', 'extras'] as const) {
      for (const locator of varying[kind] ?? []) {
        await locator.evaluateAll((elements, mark) => {
          for (const element of elements) element.setAttribute(mark, '');
        }, varyingMarks[kind]);
      }
    }
    const searches = varyingSearches(varying.texts ?? []);
    const given = { searches, standIn: standInText, marks: varyingMarks, kept: `[${subjectMark}]` };
    await page.evaluate(swapVaryingTexts, given);
    // A frame may go away at any time.
    const inner = frames.filter((frame) => frame.parentFrame());
    await Promise.allSettled(inner.map((frame) => frame.evaluate(swapVaryingTexts, given)));
    const mask = frames.map((frame) => frame.locator(`[${varyingMarks.pixels}], video`));
    return await take(view as Subject, { mask, timeout: 15_000, ...(view === page && { fullPage: true }) });
  } finally {
    const restore = () => Reflect.get(window, Symbol.for('hover-support.restore'))?.();
    await Promise.allSettled(frames.map((frame) => frame.evaluate(restore)));
    await removeMarks(page, [subjectMark, ...Object.values(varyingMarks)]);
  }
}
