import { describe, expect, test } from 'vitest';
import { click, expectThat, fill, json, refOf, sharedRecorder, times } from './helpers/recorder.ts';

const app = sharedRecorder({ files: { 'samples/seed list.csv': 'name\nbasil\n' } });

describe('pointer and keys', () => {
  test('each pointer verb sends its own event', async () => {
    await app.open(`<div style="padding:20px" onclick="say('one')" ondblclick="say('two')"
      oncontextmenu="say('menu'); return false">Bed A</div><p onmouseenter="say('over')">Bed B</p>`);
    expect(await app.act(click('text "Bed A"'))).toContain('status: one');
    expect(await app.act({ do: 'dblclick', on: 'text "Bed A"' })).toContain('status: two');
    expect(await app.act({ do: 'rightclick', on: 'text "Bed A"' })).toContain('status: menu');
    expect(await app.act({ do: 'hover', on: 'text "Bed B"' })).toContain('status: over');
  });

  test.each([
    ['ctrl+k', 'ctrl k'],
    ['arrowdown', 'ArrowDown'],
    ['+', '+'],
  ])('press %s', async (value, seen) => {
    await app.open(`<body onkeydown="window.seen = (event.ctrlKey ? 'ctrl ' : '') + event.key">Keys`);
    await app.act({ do: 'press', value });
    expect(await app.evaluate('seen')).toBe(seen);
  });

  test('an unknown key is refused, and leaves no modifier held down', async () => {
    await app.open(`<input aria-label="Note" onkeydown="window.held = event.ctrlKey">`);
    expect(await app.refused({ do: 'press', value: 'Control+Banana' })).toContain('to enter text, use type');
    await app.act({ do: 'press', on: 'textbox', value: 'a' });
    expect(await app.evaluate('held')).toBe(false);
  });
});

describe('fields', () => {
  test('fill replaces the value of every kind of field, and type adds to it key by key', async () => {
    await app.open(`<label>Name <input value="old" onkeyup="window.keys = (window.keys ?? 0) + 1"></label>
      <label>Sown <input type="date"></label><label>Depth <input type="range" max="9"></label>
      <label>Rows <input type="number"></label><label>Tag <input type="color"></label>
      <label>Notes <textarea>old</textarea></label><div contenteditable><p>Old <b>diary</b></p></div>`);
    await app.act(
      fill('textbox "Name"', 'Ba'),
      { do: 'type', on: 'textbox "Name"', value: 'sil' },
      fill('label "Sown"', '2031-04-09'),
      fill('slider "Depth"', 7),
      fill('spinbutton "Rows"', '12'),
      fill('label "Tag"', '#00FF00'),
      fill('textbox "Notes"', 'one\ntwo'),
      fill('editable', 'New diary'),
    );
    expect(
      await app.evaluate(
        `[keys, ...[...document.querySelectorAll('input, textarea, div')].map((it) => it.value ?? it.innerText.trim())]`,
      ),
    ).toEqual([3, 'Basil', '2031-04-09', '7', '12', '#00ff00', 'one\ntwo', 'New diary']);
  });

  test('a field that cannot take the value says why', async () => {
    await app.open(`<label>Sown <input type="date"></label><label>Code <input readonly></label><button>Go</button>
      <fieldset disabled><label>Locked <input></label></fieldset><label>Rows <input type="number"></label>
      <label>Depth <input type="range" max="9"></label><label>Digits <input oninput="value = value.replace(/\\D/g, '')"></label>`);
    expect(await app.refused(fill('label "Sown"', '9 April'))).toContain('2027-01-31');
    expect(await app.refused(fill('textbox "Code"', 'x'))).toContain('read-only');
    expect(await app.refused(fill('button "Go"', 'x'))).toContain('cannot be typed into');
    expect(await app.refused(fill('textbox "Locked"', 'x'))).toContain('disabled');
    expect(await app.refused(fill('label "Rows"', 'many'))).toContain('number');
    expect(await app.refused(fill('slider', 50))).toContain('one of its steps');
    expect(await app.inspect('recording')).not.toContain('2.');
    expect(await app.act(fill('label "Digits"', 'ten'))).toContain('did not keep the value');
  });

  test('check and uncheck work on native, drawn and ARIA toggles, and do nothing when it is so already', async () => {
    await app.open(`<label><input type="checkbox" checked> Water</label>
      <input type="checkbox" id="feed" style="display:none"><label for="feed">Feed</label>
      <label style="position:relative"><input type="checkbox" style="position:absolute;opacity:0"><i style="position:absolute;left:0;width:24px;height:24px;background:#ccc"></i> Prune</label>
      <label><input type="radio" name="light"> Sun</label><label><input type="radio" name="light" checked> Shade</label>
      <button role="switch" aria-checked="false" onclick="setTimeout(() => this.ariaChecked = this.ariaChecked !== 'true', 80)">Frost alarm</button>`);
    const toggles = ['checkbox "Feed"', 'checkbox "Prune"', 'text "Sun"', 'switch "Frost alarm"'];
    await app.act(
      { do: 'uncheck', on: 'checkbox "Water"' },
      ...[...toggles, ...toggles].map((on) => ({ do: 'check', on })),
    );
    expect(
      await app.evaluate(`[...document.querySelectorAll('input, button')].map((it) => it.checked ?? it.ariaChecked)`),
    ).toEqual([false, true, true, true, false, 'true']);
    expect(await app.refused({ do: 'uncheck', on: 'radio "Sun"' })).toContain('cannot be unchecked');
  });

  test('a toggle that the app flips back is an error', async () => {
    await app.open('<label><input type="checkbox" onclick="return false"> Water</label>');
    expect(await app.refused({ do: 'check', on: 'checkbox' })).toContain('still unchecked');
  });

  test('select takes a label or a value, and lists the options otherwise', async () => {
    await app.open(`<label>Soil <select onchange="say(value)"><option value="c">Clay<option value="l">Loam
      <optgroup label="Light"><option value="s">Sandy loam<option value="p" disabled>Peat</select></label>`);
    const select = (value) => ({ do: 'select', on: 'combobox "Soil"', value });
    expect(await app.act(select('Loam'))).toContain('status: l');
    expect(await app.act(select('s'))).toContain('status: s');
    expect(await app.refused(select('Chalk'))).toContain('"Clay", "Loam", "Sandy loam"');
    expect(await app.refused(select('Peat'))).toContain('That option is disabled');
  });

  test('select works a drawn list that loads late, and one that has to be typed into', async () => {
    await app.open(
      `<button role="combobox" aria-label="Zone" aria-expanded="false" onclick="offer('')">Choose</button>
      <input role="combobox" aria-label="Crop" oninput="offer(value)"><script>
      async function offer(typed) {
        const names = await (await fetch('/options?q=' + typed)).json();
        document.body.insertAdjacentHTML('beforeend', '<ul role="listbox">' + names.map((name) =>
          '<li role="option" onclick="say(\\'chose \\' + innerText); parentNode.remove()">' + name).join('') + '</ul>');
      }</script>`,
      {
        '/options': json(({ url }) => (url.search === '?q=' ? ['North east', 'North'] : ['Kale', 'Kale, red']), {
          after: 80,
        }),
      },
    );
    expect(await app.act({ do: 'select', on: 'combobox "Zone"', value: 'North' })).toMatch(/chose North$/m);
    expect(await app.act({ do: 'select', on: 'combobox "Crop"', value: 'Kale' })).toMatch(/chose Kale$/m);
  });

  test('upload takes the input, its label, or a button that makes an input', async () => {
    await app.open(`<script>const got = (how) => async ({ target }) => say(how + (await target.files[0].text()).length)</script>
      <label>Plan <input type="file" onchange="got('input ')(event)"></label>
      <label for="drawn">Attach a photo</label><input id="drawn" hidden type="file" onchange="got('label ')(event)">
      <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: got('button ') }).click()">Import</button>`);
    const upload = (on) => app.act({ do: 'upload', on, value: 'samples/seed list.csv' });
    expect(await upload('label "Plan"')).toContain('input 11');
    expect(await upload('text "Attach a photo"')).toContain('label 11');
    expect(await upload('button "Import"')).toContain('button 11');
    expect(await app.act(click('button "Import"'))).toContain('Use the step upload');
  });
});

describe('drag and scroll', () => {
  test('a native drag and a pointer-driven one both drop on the target', async () => {
    await app.open(`<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Leek')">Leek</p>
      <p style="user-select:none" onpointerdown="window.held = true">Pea</p>
      <section aria-label="Harvest" style="height:90px" ondragover="return false"
        ondrop="say('dropped ' + event.dataTransfer.getData('text'))" onpointerup="window.held && say('released Pea')"></section>`);
    expect(await app.act({ do: 'drag', on: 'text "Leek"', to: 'region "Harvest"' })).toContain('dropped Leek');
    expect(await app.act({ do: 'drag', on: 'text "Pea"', to: 'region "Harvest"' })).toContain('released Pea');
  });

  test('scroll finds a row of a virtual list in both directions, and says when there is none', async () => {
    await app.open(`<div role="list" aria-label="Lots" style="height:300px;overflow:auto"><div style="height:3600px;position:relative"></div></div>
      <script>const list = $('[role=list]');
      (list.onscroll = () => {
        const first = Math.floor(list.scrollTop / 30);
        list.firstChild.innerHTML = Array.from({ length: Math.min(11, 120 - first) }, (_, at) => first + at).map((at) =>
          '<div role="listitem" style="position:absolute;top:' + at * 30 + 'px"><button onclick="say(\\'took \\' + innerText)">Lot ' + (at + 1) + '</button></div>').join('');
      })()</script>`);
    const scroll = (to) => ({ do: 'scroll', on: 'list "Lots"', to });
    expect(await app.act(scroll('button "Lot 112"'), click('button "Lot 112"'))).toContain('took Lot 112');
    expect(await app.act(scroll('text "Lot 11"'), click('button "Lot 11"'))).toMatch(/took Lot 11$/m);
    expect(await app.refused(scroll('text "Lot 500"'))).toContain('both ends');
  });

  test('scroll alone moves the page by a screen, and waits for what that loads', async () => {
    await app.open(
      `<div style="height:1000px">Feed</div><p id="end">.</p><script>new IntersectionObserver(async ([{ isIntersecting }]) =>
        isIntersecting && say(await (await fetch('/older')).json())).observe($('#end'))</script>`,
      { '/older': json('Older posts', { after: 100 }) },
    );
    expect(await app.act({ do: 'scroll' })).toContain('Older posts');
  });
});

describe('dialogs, history and tabs', () => {
  const DIALOGS = `<button onclick="say('kept ' + confirm('Dig it up?'))">Dig</button>
    <button onclick="say(confirm('Sure?') && 'named ' + prompt('Name?', 'Bed'))">Rename</button>`;

  test('a dialog is answered in the same call or the next', async () => {
    await app.open(DIALOGS);
    expect(await app.act(click('button "Dig"'), { do: 'dialog', value: 'dismiss' })).toContain('kept false');
    expect(await app.act(click('button "Rename"'))).toContain('confirm dialog: "Sure?"');
    expect(await app.refused(click('button "Dig"'))).toContain('A dialog is open');
    expect(await app.fails('browser_snapshot')).toContain('Sure?');
    expect(await app.refused({ do: 'dialog', value: 'yes' })).toContain('takes no text');
    expect(await app.act({ do: 'dialog', value: 'accept' })).toContain('prompt dialog: "Name?"');
    expect(await app.act({ do: 'dialog', value: 'Herbs' })).toContain('named Herbs');
    expect(await app.refused({ do: 'dialog', value: 'accept' })).toContain('No native dialog is open');
  });

  test('a dialog may open while the page loads', async () => {
    expect(await app.open('<script>alert("Frost tonight")</script><h1>Garden</h1>')).toContain('Frost tonight');
    expect(await app.act({ do: 'dialog', value: 'accept' })).toContain('heading "Garden"');
  });

  test('a dialog that browser_evaluate opened is no part of the recording', async () => {
    await app.open(DIALOGS);
    await app.call('browser_evaluate', { function: '() => confirm("Really?")' });
    await app.act({ do: 'dialog', value: 'accept' });
    expect(await app.inspect('recording')).not.toContain('dialog');
  });

  test('goto, back and reload, and back stops at the first page', async () => {
    let loads = 0;
    await app.open('<h1>First</h1>', { '/second': () => `<h1>Second ${++loads}</h1>` });
    expect(await app.act({ do: 'goto', value: '/second' }, { do: 'reload' })).toContain('Second 2');
    expect(await app.act({ do: 'back' })).toContain('heading "First"');
    expect(await app.refused({ do: 'back' })).toContain('no earlier page');
  });

  test('a new tab becomes current, tab switches, and closing returns to the opener', async () => {
    await app.open('<h1>Main</h1><a href="/help" target="_blank" rel="opener">Help</a>', {
      '/help': '<h1>Help page</h1><button onclick="opener.say(\'thanked\'); window.close()">Done</button>',
    });
    expect(await app.act(click('link "Help"'))).toMatch(/new tab: now in tab 2 of 2.*Help page/s);
    expect(await app.inspect('tabs')).toContain('2. /help (current)');
    expect(await app.act({ do: 'tab', value: 1 })).toContain('heading "Main"');
    expect(await app.refused({ do: 'tab', value: '3' })).toContain('from 1 to 2');
    expect(await app.act({ do: 'tab', value: '2' }, click('button "Done"'))).toMatch(/tab closed.*thanked/s);
  });
});

describe('expect', () => {
  const PAGE = `<title>Seed box</title><h1>Seeds</h1><p hidden>Sold out</p><p data-testid="sum">Total:\n <b>12</b> packs</p>
    <label>Name <input value="Basil"></label><label>Soil <select><option value="c">Clay</select></label>
    <label><input type="checkbox" checked> Water</label><div role="switch" aria-checked="false" tabindex="0">Alarm</div>
    <button>Sow</button><button disabled>Reap</button><a href="#" aria-disabled="true">Next</a>
    <ul aria-label="Herbs">${times(3, (n) => `<li>Herb ${n}`)}<li hidden>Herb 4</ul><ul><li>Other</ul>`;
  const CASES = [
    [expectThat('heading "Seeds"'), expectThat('text "Sold out"'), 'Nothing visible'],
    [expectThat('text "Sold out"', 'hidden'), expectThat('heading', 'hidden'), 'heading "Seeds"'],
    [
      expectThat('testid "sum"', 'text', 'Total: 12 packs'),
      expectThat('testid "sum"', 'text', '13'),
      'Total: 12 packs',
    ],
    [expectThat('testid "sum"', 'text', '12'), expectThat('testid "sum"', 'text', '2 packs'), 'Total: 12 packs'],
    [expectThat('textbox "Name"', 'value', 'Basil'), expectThat('textbox "Name"', 'value', 'Bas'), '"Basil"'],
    [expectThat('label "Soil"', 'value', 'Clay'), expectThat('label "Soil"', 'value', 'Loam'), '"Clay"'],
    [expectThat('listitem', 'count', 3, 'list "Herbs"'), expectThat('listitem', 'count', 3), 'there are 4'],
    [expectThat('text "Herb"', 'count', 3), expectThat('button', 'count', 'two'), 'whole number'],
    [expectThat('dialog', 'count', 0), expectThat('dialog', 'count', 1), 'there are 0'],
    [expectThat('checkbox "Water"', 'checked'), expectThat('switch', 'checked'), 'switch "Alarm"'],
    [expectThat('switch', 'unchecked'), expectThat('button "Sow"', 'unchecked'), 'not a checkbox'],
    [expectThat('button "Sow"', 'enabled'), expectThat('button "Reap"', 'enabled'), 'disabled'],
    [expectThat('link "Next"', 'disabled'), expectThat('button "Sow"', 'disabled'), 'button "Sow"'],
    [expectThat(undefined, 'url', '/box/seeds'), expectThat(undefined, 'url', '/box/seed'), '/box/seeds?sort=name'],
    [expectThat(undefined, 'url', 'sort=name'), expectThat(undefined, 'url', '/'), '/box/seeds?sort=name'],
    [expectThat(undefined, 'title', 'Seed box'), expectThat(undefined, 'title', ''), 'Seed box'],
    [expectThat(undefined, 'title', 'Seed'), expectThat(undefined, 'title', 'Tool box'), 'Seed box'],
  ];

  test('every condition passes when it holds, shows what is there when not, and passes in the saved spec', async () => {
    app.serve({ '/box/seeds': PAGE });
    await app.ok('browser_navigate', { url: '/box/seeds?sort=name', fresh: true });
    for (const [right, wrong, shown] of CASES) {
      await app.act(right);
      expect.soft(await app.call('browser_act', { steps: [wrong] }), JSON.stringify(wrong)).toMatchObject({
        isError: true,
        text: expect.stringContaining(shown),
      });
    }
    const { spec } = await app.save('Every condition');
    expect(spec.match(/await expect\(/g).length).toBeGreaterThanOrEqual(CASES.length);
  });

  test('it waits for what a slow timer brings', async () => {
    await app.open(`<button onclick="setTimeout(() => say('Sprouted'), 1200)">Sow</button>`);
    expect(await app.act(click('button'), expectThat('text "Sprouted"'))).toContain('Recorded steps 2-3');
  });

  test('hidden takes a ref, and is not fooled by a longer name', async () => {
    const page = await app.open(
      `<ul>${times(12, (n) => `<li><span>Bed ${n}</span> <button onclick="parentNode.remove()">Clear ${n}</button>`)}</ul>`,
    );
    await app.act(
      click('button "Clear 1"'),
      expectThat('text "Bed 1"', 'hidden'),
      expectThat(refOf(page, 'Clear 1'), 'hidden'),
    );
    await app.refused(expectThat('text "Bed 10"', 'hidden'));
  });

  test('a container that is not there does not make hidden or a count of 0 pass', async () => {
    await app.open('<ul aria-label="Herbs"><li>Mint</ul>');
    expect(await app.refused(expectThat('text "Mint"', 'hidden', undefined, 'list "Hrebs"'))).toContain(
      'the container',
    );
    expect(await app.refused(expectThat('listitem', 'count', 0, 'list "Hrebs"'))).toContain('the container');
    expect(await app.refused(expectThat('buton "Mint"', 'hidden'))).toContain('not a target');
  });
});
