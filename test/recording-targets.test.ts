import { describe, expect, test } from 'vitest';
import { click, fill, refOf, sharedRecorder, startSite, times } from './helpers/recorder.ts';

const app = sharedRecorder();
const button = (name, said = name, more = '') => `<button ${more} onclick="say('did ${said}')">${name}</button>`;
const did = async (...steps) => /did (.*)/.exec(await app.act(...steps))?.[1];

describe('target forms', () => {
  test('each form finds its element', async () => {
    const page = await app.open(`${button('Board', 'role')}<p onclick="say('did text')">Gate   closes\n soon</p>
      <label>Seat <input onclick="say('did label')"></label><input placeholder="Flight no." onclick="say('did placeholder')">
      ${button('A', 'testid', 'data-testid="lounge"')}${button('B', 'css', 'id="bags"')}${button('C', 'ref')}
      ${button('Say "hi" \\ now', 'quotes')}${button('&#xe90a; Rebook', 'glyph')}`);
    const forms = {
      role: 'button "Board"',
      text: 'text "Gate closes soon"',
      label: 'label "Seat"',
      placeholder: 'placeholder "Flight"',
      testid: 'testid "lounge"',
      css: 'css "#bags"',
      ref: refOf(page, 'C'),
      quotes: String.raw`button "Say \"hi\" \\ now"`,
      glyph: 'button "rebook"',
    };
    for (const [form, on] of Object.entries(forms)) expect(await did(click(on))).toBe(form);
  });

  test('a line copied from a snapshot is a target, state and all', async () => {
    const page = await app.open(
      '<label>Seat <input value="4A"></label><label><input type="checkbox" checked> Meal</label>',
    );
    const [seat, meal] = [/textbox "Seat".*"4A"/, /checkbox "Meal".*checked/].map((line) => line.exec(page)[0]);
    await app.act(fill(seat, '9C'), { do: 'uncheck', on: meal });
    expect(await app.snapshot()).toMatch(/= "9C" checkbox "Meal" \[e\d+\]$/m);
  });

  test('exact beats partial, and hidden elements do not compete', async () => {
    await app.open(`${button('Cancel trip')}${button('Cancel')}${button('Pay', 'hidden', 'hidden')}
      <div style="visibility:hidden">${button('Pay', 'invisible')}</div><details>${button('Pay', 'folded')}</details>
      <div inert>${button('Pay', 'inert')}</div>${button('Pay')}`);
    expect(await did(click('button "Cancel"'))).toBe('Cancel');
    expect(await did(click('button "TRIP"'))).toBe('Cancel trip');
    expect(await did(click('button "Pay"'))).toBe('Pay');
  });

  test('several matches are listed with refs that work, and nothing is clicked', async () => {
    await app.open(`<ul><li>Oslo ${button('Book', 'Oslo')}<li>Lima ${button('Book', 'Lima')}</ul>`);
    const reply = await app.refused(click('button "Book"'));
    expect(reply).toContain('2 elements match');
    expect(reply).not.toContain('did ');
    expect(await did(click(/\[(e\d+)\] near "Lima/.exec(reply)[1]))).toBe('Lima');
  });

  test('a miss names the nearest, and a bad selector says so', async () => {
    await app.open(button('Check in now'));
    expect(await app.refused(click('link "Check in"'))).toMatch(
      /Nothing visible matches.*button "Check in now" \[e\d+\]/s,
    );
    expect(await app.refused(click('css "a[["'))).toContain('not a CSS selector');
    expect(await app.refused(click('e9999'))).toContain('No reply has given the ref');
  });

  test('targets reach into frames of any origin and into shadow roots', async () => {
    const other = await startSite();
    other.serve({
      '/pay': `<x-pay></x-pay><script>$('x-pay').attachShadow({ mode: 'open' }).innerHTML =
        '<label>Card <input></label><button onclick="say(\\'did \\' + previousSibling.control.value)"><slot>Pay</slot></button>'</script>`,
    });
    await app.open(`<iframe title="Checkout" width="600" height="400" src="/outer"></iframe>`, {
      '/outer': `<iframe src="${other.url.replace('127.0.0.1', 'localhost')}/pay"></iframe>`,
    });
    expect(await did(fill('textbox "Card"', '4242'), click('button "Pay"', 'iframe "Checkout"'))).toBe('4242');
    expect(await did(fill('css "x-pay input"', '1111'), click('text "Pay"'))).toBe('1111');
  });
});

test('a page is read in spite of fields named like members of their form, a patched Array and a frame without scripts', async () => {
  const page = await app.open(`<script>Array.prototype.toJSON = () => 'patched'</script>
    <form onsubmit="say('did book'); return false">${['children', 'matches', 'title', 'id', 'shadowRoot'].map((name) => `<input name="${name}">`).join('')}<button>Book</button></form>
    <iframe sandbox srcdoc="<p>Your ticket</p><details><summary>Terms</summary>did read</details>"></iframe>`);
  expect(page).toContain('Your ticket');
  expect(await did(click('button "Book"'))).toBe('book');
  expect(await did(click('text "Terms"'))).toBe('read');
});

test('a control that is drawn anew as it scrolls into view is still clicked, and the page hears nothing of the search', async () => {
  await app.open(`<div style="height:3000px"></div><p id="holder">${button('Book', 'old')}</p><script>
    addEventListener('scroll', () => holder.innerHTML = holder.innerHTML.replace('old', 'new'), { once: true });
    addEventListener('hoverweave.sighting', () => holder.remove(), true)</script>`);
  expect(await did(click('button "Book"'))).toBe('new');
});

describe('a list that reuses its rows', () => {
  const row = `<li><span></span> <button onclick="pick(this.previousElementSibling.textContent)">Pick</button>`;
  const list = (more) => `<ul id="list" style="margin:0">${row.repeat(4)}</ul><script>
    let pick = (name) => say('did ' + name);
    const show = (names) => [...list.children].forEach((item, index) => item.firstChild.textContent = names[index] ?? '');
    show(['Ann', 'Bob', 'Cy', 'Di']);</script>${more}`;
  const reorder = `show(['Cy', 'Ann', 'Bob', 'Di'])`;

  test.each([
    [
      'behind a loading screen',
      `<div id="veil" style="position:fixed;inset:0"></div><script>
        const hit = document.elementFromPoint.bind(document);
        document.elementFromPoint = (x, y) => (setTimeout(() => { ${reorder}; veil.remove() }, 100), hit(x, y))</script>`,
    ],
    ['as it scrolls into view', `<script>list.style.marginTop = '3000px'; onscroll = () => ${reorder}</script>`],
  ])('gets the click in the row that was named: %s', async (_, more) => {
    await app.open(list(more));
    expect(await did(click('button "Pick"', 'listitem "Bob"'))).toBe('Bob');
  });

  test('does not pass a ref on to another item', async () => {
    const reply = await app.open(list(`<script>pick = (name) => { say(name); show(['Bob', 'Cy', 'Di']) }</script>`));
    const [ann, bob] = reply.match(/(?<="Pick" \[)e\d+/g);
    expect(await app.refused(click(ann), click(bob))).toContain(`${bob} now belongs to another item`);
    expect(await app.evaluate('() => said.textContent')).toBe('Ann');
  });
});

test('cells and items have the role that their own table or list gives them', async () => {
  const inner = '<table role="presentation"><tr><td>Layout</table><table><tr><td>Plain</table>';
  await app.open(`<table role="grid"><tr><td>First<td>${inner}<td>Last</table>
    <ul role="none"><li>Bare<menu><li>Listed</menu></ul>`);
  const named = ['gridcell "First"', 'cell "Plain"', 'gridcell "Last"', 'listitem "Listed"'];
  await app.act(...named.map((on) => ({ do: 'hover', on })));
  expect(await app.refused(click('gridcell'))).toContain('3 elements match');
  expect(await app.refused(click('row'))).toContain('2 elements match');
});

describe('in', () => {
  test('a row goes by any of its texts, in any case', async () => {
    const row = (id, cells) => `<tr>${cells}<td>${button('Hold', id)}`;
    await app.open(`<table>${row('greek', '<td>ΟΔΟΣ<td>Α')}${row('split', '<td>Li<b>s</b>\u00adbon')}
      ${row('field', '<td><input value="Night train">')}${row('picture', '<td><img alt="Ferry" width="9" height="9">')}</table>`);
    const held = [];
    for (const text of ['οδος', 'lisbon', 'Night train', 'Ferry'])
      held.push(await did(click('button "Hold"', `row "${text}"`)));
    expect(held).toEqual(['greek', 'split', 'field', 'picture']);
  });

  test('a row with exactly the text wins over rows that contain it', async () => {
    await app.open(`<table>${times(40, (n) => `<tr><td>Flight ${41 - n}<td>${button('Hold', 41 - n)}`)}</table>`);
    expect(await did(click('button "Hold"', 'row "Flight 3"'))).toBe('3');
    expect(await app.refused(click('button "Hold"', 'row "Flight"'))).toContain('40 elements match');
    expect(await app.refused(click('button "Hold"', 'row "Train"'))).toContain('the container row "Train"');
  });

  test('a text stands for the smallest element that holds it and the target', async () => {
    const card = (name) => `<div><div><h3>${name}</h3></div><div><div>${button('Choose', name)}</div></div></div>`;
    await app.open(`<p>Most people take Flex</p>${['Flex plus', 'Flex', 'Saver'].map(card).join('')}`);
    expect(await did(click('button "Choose"', 'text "Flex"'))).toBe('Flex');
  });

  test('a group by its legend, the inner of nested items, and a ref', async () => {
    const page =
      await app.open(`${['Outbound', 'Return'].map((leg) => `<fieldset><legend>${leg}</legend>${button('Edit', leg)}</fieldset>`).join('')}
      <ul><li>Europe ${button('Drop', 'Europe')}<ul><li>Norway ${button('Drop', 'Norway')}</ul></ul>
      <div role="tabpanel" aria-label="Extras" style="cursor:pointer">${button('Edit', 'Extras')}</div>`);
    expect(await did(click('button "Edit"', 'group "Return"'))).toBe('Return');
    expect(await did(click('button "Drop"', 'listitem "Norway"'))).toBe('Norway');
    expect(await did(click('button "Drop"', 'listitem "Europe"'))).toBe('Europe');
    expect(await did(click('button "Edit"', refOf(page, 'Extras')))).toBe('Extras');
  });

  test('a control that shows only under the pointer is reached through its row', async () => {
    await app.open(`<style>li button { display: none } li:hover button { display: inline }</style>
      <ul>${['Oslo', 'Lima'].map((city) => `<li>${city} ${button('Remove', city)}`).join('')}</ul>`);
    expect(await did(click('button "Remove"', 'listitem "Lima"'))).toBe('Lima');
  });
});

describe('refs', () => {
  test('a ref follows its element when it moves, and is never given to another', async () => {
    const page = await app.open(`<div id="list">${button('Oslo')}${button('Lima')}</div>
      <button onclick="list.append(list.firstChild)">Rotate</button><button onclick="list.innerHTML += ''">Redraw</button>`);
    const oslo = refOf(page, 'Oslo');
    expect(await did(click('button "Rotate"'), click(oslo))).toBe('Oslo');
    await app.act(click('button "Redraw"'));
    expect(await app.refused(click(oslo))).toMatch(/no longer on the page.*like it now: button "Oslo"/s);
    expect(refOf(await app.act({ do: 'reload' }), 'Oslo')).not.toBe(oslo);
    expect(await app.refused(click(refOf(page, 'Rotate')))).toContain('no longer on the page');
  });

  test('things without a role get refs when they can be acted on', async () => {
    const page = await app.open(`<div style="cursor:pointer">By cursor</div><div id="heard">By listener</div>
      <span onclick="1">By attribute</span><div contenteditable>By editing</div><p>Plain words</p>
      <script>heard.addEventListener('click', () => say('did listen'))</script>`);
    for (const name of ['By cursor', 'By attribute', 'By editing']) expect(refOf(page, name)).toMatch(/^e\d+$/);
    expect(page).toMatch(/^Plain words$/m);
    expect(await did(click(refOf(page, 'By listener')))).toBe('listen');
  });
});

describe('sessions', () => {
  test('each has its own cookies, page and recording, also when calls overlap', async () => {
    app.serve({
      '/desk': `<input aria-label="Agent" oninput="document.cookie = 'agent=' + value"><button onclick="say('did ' + document.cookie)">Who</button>`,
    });
    const work = async (session) => {
      await app.ok('browser_navigate', { url: '/desk', session });
      const [, reply] = await Promise.all([
        app.ok('browser_act', { session, steps: [fill('textbox', session)] }),
        app.ok('browser_act', { session, steps: [click('button')] }),
      ]);
      return reply + (await app.ok('browser_inspect', { session, what: 'recording' }));
    };
    const [left, right] = await Promise.all([work('left'), work('right')]);
    expect(left).toMatch(/did agent=left.*2\. Fill in "Agent" with "left"\n3\. Click "Who"/s);
    expect(right).toContain('did agent=right');
    expect(right).not.toContain('left');
    expect(await app.fails('browser_snapshot', { session: 'nobody' })).toContain('No page is open');
  });

  test('navigate goes on with the recording, and fresh starts clean', async () => {
    app.serve({
      '/visits': '<body><script>say("visit " + (localStorage.n = Number(localStorage.n ?? 0) + 1))</script>',
    });
    await app.ok('browser_navigate', { url: '/visits', fresh: true });
    expect(await app.ok('browser_navigate', { url: `${app.url}/visits` })).toContain('visit 2');
    expect(await app.inspect('recording')).toContain('2. Open /visits');
    expect(await app.ok('browser_navigate', { url: 'visits', fresh: true })).toContain('visit 1');
    expect(await app.inspect('recording')).not.toContain('2.');
  });
});
