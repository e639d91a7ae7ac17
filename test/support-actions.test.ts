import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerDialogs, drag, scrollDown, scrollUntil, settled } from '../src/support/actions.ts';
import { serveHandler, sharedBrowser } from './helpers/support.ts';

const newPage = sharedBrowser();

/** Opens a page whose server also has slow answers, a stream and a request that is never answered. */
async function open(html) {
  const page = await newPage(
    await serveHandler((url, _, response) => {
      if (url.pathname === '/') return html;
      if (url.pathname === '/slow') return delay(Number(url.searchParams.get('ms')), 'ok');
      if (url.pathname === '/stream') response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
      else if (url.pathname === '/late.js') {
        setTimeout(() => response.setHeader('content-type', 'text/javascript').end('document.title = "ready"'), 500);
      } else if (url.pathname !== '/never') return '';
    }),
  );
  await page.goto('/');
  return page;
}
const framed = (html) => `<iframe style="margin: 60px; width: 600px; height: 400px" srcdoc='${html}'></iframe>`;

describe('drag', () => {
  const native = (gap, height = 80) => `
    <p draggable="true" ondragstart="event.dataTransfer.setData(\`text\`, \`card\`)">Card</p>
    <div style="margin-top: ${gap}px; height: ${height}px" ondragover="return false"
      ondrop="this.append(\` got \` + event.dataTransfer.getData(\`text\`))">Done</div>`;

  test.each([
    ['nearby', native(20)],
    ['far below', native(3000)],
    ['taller than the screen', native(20, 4000)],
    ['in a frame', framed(native(900))],
  ])('drops natively on a target %s', async (where, html) => {
    const page = await open(html);
    const scope = where === 'in a frame' ? page.frameLocator('iframe') : page;
    await drag(scope.getByText('Card', { exact: true }), scope.getByText('Done'));
    expect(await scope.getByText('Done').textContent()).toBe('Done got card');
  });

  test.each([
    ['A', 'C', 'BCAD'],
    ['D', 'B', 'ADBC'],
    ['B', 'C', 'ACBD'],
  ])('moves %s onto %s in a list that reorders once a frame, past a threshold', async (from, to, order) => {
    const page = await open(`
      <ul id="list" style="user-select: none; line-height: 30px"><li>A<li>B<li>C<li>D</ul><script>
        let held, pointer;
        onpointerdown = (event) => (held = { item: event.target, x: event.x, y: event.y });
        onpointermove = (event) => (pointer = event);
        onpointerup = () => (held = undefined);
        (function frame() {
          requestAnimationFrame(frame);
          if (!held || !(held.on ||= Math.hypot(pointer.x - held.x, pointer.y - held.y) > 10)) return;
          const over = document.elementFromPoint(pointer.x, pointer.y).closest('li');
          if (over && over !== held.item) over[over.offsetTop > held.item.offsetTop ? 'after' : 'before'](held.item);
        })();
      </script>`);
    await drag(page.getByText(from), page.getByText(to));
    expect((await page.getByRole('listitem').allTextContents()).join('')).toBe(order);
  });

  test('reaches a drop zone that shows only while dragging, at its middle', async () => {
    const page = await open(`
      <p onpointerdown="zone.hidden = false" style="user-select: none">Card</p>
      <div id="zone" hidden style="width: 200px; height: 100px"
        onpointerup="document.title = [event.offsetX, event.offsetY]">Bin</div>`);
    await drag(page.getByText('Card'), page.getByText('Bin'));
    expect(await page.title()).toBe('100,50');
  });
});

describe('scrolling', () => {
  const virtual = (onScroll = 'draw()', start = 0) => `
    <section><div id="box" style="height: 300px; overflow: auto; scroll-behavior: smooth">
      <div id="rows" style="position: relative; height: 3000px"></div></div></section><script>
      function draw() {
        const first = Math.floor(box.scrollTop / 30);
        rows.innerHTML = Array.from({ length: Math.min(11, 100 - first) }, (_, index) =>
          \`<div style="position: absolute; top: \${(first + index) * 30}px">Row \${first + index}</div>\`).join("");
      }
      box.scrollTo({ top: ${start}, behavior: "instant" });
      box.onscroll = () => ${onScroll};
      draw();
    </script>`;
  const feed = (pages) => `
    <div id="posts"></div><p id="end">…</p><script>
      const add = () => (posts.innerHTML += '<p style="height: 900px">Post ' + posts.children.length + '</p>');
      new IntersectionObserver(([{ isIntersecting }]) => {
        if (isIntersecting && posts.children.length < ${pages}) setTimeout(() => fetch('/slow?ms=150').then(add), 100);
      }).observe(end);
      add();
    </script>`;
  const text = (scope, words) => scope.getByText(words, { exact: true });

  test.each([
    ['below', virtual(), 'Row 99'],
    ['above', virtual('draw()', 1500), 'Row 3'],
    ['drawn after a delay', virtual('setTimeout(draw, 80)'), 'Row 34'],
  ])('finds a virtual row %s', async (_, html, row) => {
    const page = await open(html);
    await scrollUntil(page.locator('#box'), text(page, row));
    expect(await text(page, row).isVisible()).toBe(true);
  });

  test('finds the scroller inside a container, in a frame', async () => {
    const frame = (await open(framed(virtual()))).frameLocator('iframe');
    await scrollUntil(frame.locator('section'), text(frame, 'Row 50'));
    expect(await text(frame, 'Row 50').isVisible()).toBe(true);
  });

  test('waits for an infinite list, and says when it is exhausted', async () => {
    const page = await open(feed(4));
    await scrollUntil(page, text(page, 'Post 2'));
    expect(await text(page, 'Post 2').isVisible()).toBe(true);
    await expect(scrollUntil(page, text(page, 'Post 9'))).rejects.toThrow(/nothing more loads.*Post 9/);
    expect(await page.getByText('Post').count()).toBe(4);
  });

  test('gives up on a list with no end', async () => {
    const page = await open(feed(1e9));
    await expect(scrollUntil(page, text(page, 'Other'), 1000)).rejects.toThrow(/Scrolled for 1 s/);
  });

  test('scrollDown waits for what it loads', async () => {
    const page = await open(feed(4));
    await scrollDown(page);
    expect(await page.getByText('Post').count()).toBe(2);
  });
});

describe('answerDialogs', () => {
  test('answers in order', async () => {
    const page = await open('');
    const messages = answerDialogs(page, 'Coast', false, true, true);
    const answers = await page.evaluate(() => [prompt('a'), confirm('b'), confirm('c'), prompt('d', 'proposed')]);
    expect(answers).toEqual(['Coast', false, true, 'proposed']);
    expect(await messages).toEqual(['a', 'b', 'c', 'd']);
    expect(await page.evaluate(() => confirm('later'))).toBe(false);
  });

  test('fails when a dialog never opens, or the page closes', async () => {
    const page = await open('');
    onTestFinished(() => vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const never = answerDialogs(page, true);
    vi.advanceTimersByTime(10_000).useRealTimers();
    await expect(never).rejects.toThrow('Expected dialog 1 of 1, but none opened within 10 s.');
    const closed = answerDialogs(page, true);
    await page.close();
    await expect(closed).rejects.toThrow(/the page closed/);
  });
});

describe('settled', () => {
  test('waits for a script that loads after the page', async () => {
    const page = await open(`<script>onload = () => setTimeout(() => import('/late.js'), 200)</script>`);
    await settled(page, () => page.goto('/'));
    expect(await page.title()).toBe('ready');
  });

  test('waits for a debounced request', async () => {
    const page = await open(`<input oninput="clearTimeout(this.timer);
      this.timer = setTimeout(() => fetch('/slow?ms=200').then(() => (document.title = value)), 400)">`);
    await settled(page, () => page.locator('input').pressSequentially('cor'));
    expect(await page.title()).toBe('cor');
  });

  test('is not held up by streams, polls and clocks', async () => {
    const page = await open(`<script>
      new EventSource('/stream');
      fetch('/stream');
      fetch('/never');
      setInterval(() => fetch('/slow?ms=300&at=' + Date.now()), 200);
      (function poll() { fetch('/slow?ms=20').then(() => setTimeout(poll, 100)); })();
      (function tick() { setTimeout(tick, 250 - (Date.now() % 250)); })();
      setTimeout(() => (document.title = 'held until the limit'), 9000);
    </script>`);
    await settled(page, () => page.goto('/'));
    expect(await page.title()).toBe('');
  });

  test('follows a navigation, and ends when the page closes', async () => {
    const page = await open(`<button onclick="setTimeout(() => (location = '/slow?ms=200'), 100)">Go</button>`);
    await settled(page, () => page.getByRole('button').click());
    expect(page.url()).toContain('/slow');
    expect(await settled(page, () => page.close().then(() => 'result'))).toBe('result');
  });
});
