import { readFileSync } from 'node:fs';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { code } from '../src/flow/code.ts';
import { readSidecar } from '../src/spec/sidecar.ts';
import { button, having, heal, icon, link, recorded, role, scripts } from './helpers/heal-step.ts';
import { createProject, repoRoot } from './helpers/project.ts';

beforeAll(async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      write: false,
      minify: false,
      lib: { entry: `${repoRoot}/test/fixtures/heal/react.js`, formats: ['iife'], name: 'fixture' },
    },
  });
  scripts['/react.js'] = output[0].code;
  scripts['/vue.js'] = readFileSync(`${repoRoot}/node_modules/vue/dist/vue.runtime.global.js`);
});

/** A bar of three buttons. Their handlers have no word in them, as after a minifier. */
const react = (props) =>
  `<div id="app"></div><script src="/react.js"></script><script>const t = () => 0; fixture.show(${props})</script>`;
const vue = (props) =>
  `<div id="app"></div><script src="/vue.js"></script><script>
  const Tool = { props: ['name', 'label', 'it'], render() { return Vue.h('button', { it: this.it }, this.label) } };
  const tools = [{ name: 'print', label: 'Print' }, { it: '', ...${props} }, { name: 'help', label: 'Help' }];
  Vue.createApp({ render: () => Vue.h('p', tools.map((tool) => Vue.h(Tool, tool))) }).mount('#app')</script>`;

const bar = (middle) => `<p><button>Print</button>${middle}<button>Help</button></p>`;
const drawn = (label, path, more = '') =>
  `<button aria-label="${label}" ${more}><svg width="9" height="9"><path d="M0 0h${path}"/></svg></button>`;
const tool = (label, picture, more = '') => `<button aria-label="${label}" ${more}>${icon(picture)}</button>`;
const withIds = (middle) => `<p><button id="map-view-pan">Pan</button>${middle}<button>Help</button></p>`;
const form = (controls) => `<form><input aria-label="Code">${controls}</form>`;
const field = (label, id) => `<form><input aria-label="Name"><input aria-label="${label}" id="${id}" it></form>`;
const item = (caption) =>
  `<ul>${['Ada', 'Bo'].map((name) => `<li><b>${name}</b><button ${name === 'Bo' ? 'it' : ''}>${caption}</button></li>`).join('')}</ul>`;
const table = (last) =>
  `<table><tr><td>Ada<td>1<tr><td>Bo<td>2<tr>${last('<a href="#" onclick="fetchPage()" it>')}</table>`;
const withTwin = (top, bottom, twin) =>
  `<h1>Memo</h1><p class="top">Top${top}</p><hr><b>Tips</b><p>${twin && tool(twin, 'cross')}</p><b>End</b><hr><p>Foot${bottom}</p>`;
const more = (mark) => `<button id="more" ${mark}>${icon('caret')}</button>`;
const menu = (title, first, second) =>
  `<ul><li><button>${title}</button>${first}</li></ul><ol><li>Help${second}</li></ol>`;
const strip = (title, control) => `<div class="strip"><b>${title}</b>${control}</div>`;
const caret = (name, more = '') => button(icon('caret'), name, `class="${name}" ${more}`);

/** Each rule: the page as recorded, a drift that it repairs, and a change much like it that has to be refused. */
const RULES = {
  "a React component's key": [
    react(`{ key: 'invoices', label: 'Invoice' }`),
    react(`{ key: 'invoices', label: 'Bill' }`),
    react(`{ key: 'quotes', label: 'Bill' }`),
  ],
  'a longer name on the same key': [
    react(`{ key: 'invoices', label: 'Invoice' }`),
    react(`{ key: 'invoices', label: 'Customer invoice' }`),
    react(`{ key: 'customer-invoices', label: 'Customer invoice' }`),
  ],
  'the prop that a handler came in, where it covers what the name lost': [
    react(`{ label: 'Export CSV', onExport: t }`),
    react(`{ label: 'Get CSV', onExport: t }`),
    react(`{ label: 'Export PDF', onExport: t }`),
  ],
  'the address of a link that became a button': [
    react(`{ label: 'Shop', to: '/goods', tag: 'a' }`),
    react(`{ label: 'Range', to: '/goods' }`),
    react(`{ label: 'Range', to: '/stores' }`),
  ],
  "a Vue component's name prop": [
    vue(`{ name: 'stock', label: 'Stock' }`),
    vue(`{ name: 'stock', label: 'Inventory' }`),
    vue(`{ name: 'ledger', label: 'Inventory' }`),
  ],
  'the stem of a generated id': [
    field('Abstract', 'abstract-field-12'),
    field('In short', 'abstract-field-47'),
    field('In short', 'remarks-field-12'),
    { does: 'fill' },
  ],
  'an id without the prefix that its neighbours had too': [
    withIds('<button id="map-view-fit" it>Fit</button>'),
    withIds('<button id="ui-fit-v3" it>Whole map</button>'),
    withIds('<button id="route-fit">Whole map</button>'),
  ],
  'a class in another spelling': [
    bar('<button class="stock-toggle" it>Stock</button>'),
    bar('<button class="stockToggle" it>Inventory</button>'),
    bar('<button class="ledgerToggle">Inventory</button>'),
  ],
  'a picture without a name': [bar(drawn('Grid', 4, 'it')), bar(drawn('Tiles', 4, 'it')), bar(drawn('Tiles', 7))],
  'a picture, unless the name is the next of a family': [
    bar(drawn('Week view', 7) + drawn('Grid view', 4, 'it')),
    bar(drawn('Week view', 7) + drawn('Tiles', 4, 'it')),
    bar(drawn('Week view', 7) + drawn('Table view', 4)),
  ],
  "a picture, unless it is that of a menu's trigger": [
    bar(drawn('Sharing', 4, 'it')),
    bar(drawn('Access', 4, 'it')),
    bar(drawn('Access', 4, 'aria-expanded="false"')),
  ],
  'another word for the thing that an icon is on': [
    bar(tool('Pin this post', 'tack', 'it')),
    bar(tool('Pin this story', 'tack', 'it')),
    bar(tool('Pin every story', 'tack')),
  ],
  'a name that adds the page that it is on': [
    item('Remove'),
    item('Remove from wishlist'),
    item('Remove from account'),
    { path: '/wishlist' },
  ],
  'an abbreviation': [
    bar('<button it>Repository</button>'),
    bar('<button it>Repo</button>'),
    bar('<button>Report</button>'),
  ],
  'a panel that is closed where it was hidden': [
    bar(button('Hide drawer', 'fold', 'it')),
    bar(button('Close drawer', 'fold', 'it')),
    bar(button('Close ticket', 'fold')),
  ],
  'a menu that moved, and kept its subject and its code': [
    `${bar(button('Team dropdown', 'flip', 'it'))}<hr>${button('Tags', 'flip')}<p>End</p>`,
    `${bar('')}<hr>${button('Tags', 'flip')}<p>End</p>${button('Open team menu', 'flip', 'it')}`,
    `${bar('')}<hr>${button('Tags', 'flip')}<p>End</p>${button('Open team chat', 'flip')}`,
  ],
  'a submit button that became a link which submits': [
    form('<button it>Apply</button>'),
    form('<a href="#" onclick="form.submit()" it>Use it</a>'),
    form('<a href="#" onclick="form.submit()">Use it</a><button>Preview</button>'),
  ],
  'a submit button, unless it now only checks': [
    form('<button it>Apply</button>'),
    form('<button it>Use voucher</button>'),
    form('<button>Validate voucher</button>'),
  ],
  'the last row of a table that is no record': [
    table((link) => `<td colspan="2">${link}Load more</a>`),
    table((link) => `<td colspan="2">${link}Older ones</a>`),
    table((link) => `<td colspan="2">${link.replace('fetchPage', 'addRow')}Older ones</a>`),
  ],
  'a twin that still stands where it stood': [
    withTwin(tool('close', 'cross', 'it'), '', 'close'),
    withTwin('', tool('close', 'cross', 'it'), 'close'),
    withTwin('', tool('close', 'cross'), ''),
    { written: [link('locator', code.value('.top')), role('button', 'close')] },
  ],
  'an id that has left a list item which is still there': [
    menu('Run', more('it'), ''),
    menu('Run', '', more('it')),
    menu('Stop', more(''), ''),
    { written: [role('listitem'), having('Run'), link('locator', code.value('#more'))] },
  ],
  'an icon that only looks like that of the next strip': [
    `<div>${strip('Tabs', caret('tabs', 'it'))}${strip('Tools', caret('tools'))}</div>`,
    `<div>${strip('Tabs', '')}${strip('Tools', caret('tools'))}</div><p>End</p>${caret('tabs', 'it')}`,
    `<div>${strip('Tabs', '')}${strip('Tools', '')}</div><p>End</p>${caret('tools')}`,
    { written: [link('locator', code.value('.strip')), having('Tabs'), role('button')] },
  ],
};

describe.each(Object.entries(RULES))('%s', (_, [before, drifted, replaced, options]) => {
  test('repairs the drift', async () => {
    expect(await heal(before, drifted, options)).toEqual({ locator: expect.any(String) });
  });

  test('refuses its lookalike', async () => {
    expect(await heal(before, replaced, options)).toHaveProperty('refusal');
  });
});

const renamed = (draw, from, to, options) => [draw(from), draw(to), options];
const withProps = (props) => (label) => react(`{ ${props}, label: '${label}' }`);
const pictured = (label) => bar(drawn(label, 4, 'it'));

/** A control that has taken another's place, and kept something of it that does not say what it is for. */
const REPLACEMENTS = {
  'another deed under the same pencil': renamed(pictured, 'Edit', 'Write review'),
  'the same deed on another sort of thing': renamed(pictured, 'Pin this comment', 'Pin this project'),
  "another deed with the same component's icon prop": renamed(withProps(`icon: 'download'`), 'Download', 'Install'),
  'another deed on the same subject': renamed(withProps(`key: 'invoice'`), 'View invoice', 'Pay invoice'),
  'the same deed on another subject': renamed(withProps(`type: 'invoice'`), 'Send invoice', 'Send reminder'),
  'a wider deletion through the same prop': renamed(withProps(`action: 'delete'`), 'Delete', 'Erase account history'),
  'an id that lost a prefix which said what it acts on': [
    withIds('<button id="map-copy" it>Copy map</button>'),
    withIds('<button id="copy" it>Share link</button>'),
  ],
  'a deletion whose id lost its prefix': [
    withIds('<button id="map-delete" it>Delete pins</button>'),
    withIds('<button id="delete" it>Delete project</button>'),
  ],
  'an id that gained a prefix which its name has too': [
    bar('<button id="download" it>Download</button>'),
    bar('<button id="app-download" it>Get the app</button>'),
  ],
  'the second version of a thing, under a name without a number': [
    bar('<button id="api-v1" it>Legacy API</button>'),
    bar('<button id="api-v2" it>Graph API</button>'),
  ],
  'a removal from something wider that the address names': [
    item('Remove'),
    item('Remove from organization'),
    { path: '/organization/teams' },
  ],
  'another title on a row that heads a group': renamed(
    (title) => `<table><tr><td colspan="2">${button(title, 'fold', 'it')}<tr><td>Ada<td>1<tr><td>Bo<td>2</table>`,
    'Paid',
    'Overdue',
  ),
  'a component that was given another job since it was first drawn': [
    react(`{ name: 'export', label: 'Export' }`),
    `${react(`{ name: 'export', label: 'Export' }`)}<script>fixture.show({ name: 'upgrade', label: 'Go Pro' })</script>`,
  ],
  'another deed on the same thing, through the same prop': renamed(
    withProps('onExport: t'),
    'Export report',
    'Email report',
  ),
  'a download of something else under the same arrow': renamed(pictured, 'Download', 'Download desktop app'),
  'a thing that is now voided': renamed((name) => bar(`<button it>${name}</button>`), 'Invoice', 'Void invoice'),
  'the next of a series of ids': [
    bar('<button id="plan-1" it>Plan</button>'),
    bar('<button id="plan-2" it>Upgrade</button>'),
  ],
  'another date in the only date field': renamed(
    (label) => `<form><input aria-label="Name"><input type="date" aria-label="${label}" it></form>`,
    'Due date',
    'Birth date',
    { does: 'fill' },
  ),
  'a deletion that is now of the whole account': renamed(pictured, 'Delete', 'Delete account'),
};

test.each(Object.entries(REPLACEMENTS))('refuses %s', async (_, [before, after, options]) => {
  expect(await heal(before, after, options)).toHaveProperty('refusal');
});

test.each([
  ['a key that is the caption', `{ key: 'Invoice', label: 'Invoice' }`],
  ['a key that says something else, and may be data', `{ key: 'ada-lovelace', label: 'Invoice' }`],
])('a fingerprint leaves out %s', async (_, props) => {
  await heal(react(props), react(props));
  expect(recorded.control).toMatchObject({ name: 'Invoice' });
  expect(JSON.stringify(recorded.control)).not.toMatch(/aliases|lovelace/);
});

test('a fingerprint does not give away a prop or a route that names a person', async () => {
  const page = react(`{ name: 'ada.lovelace', to: '/people/lovelace@example.com', label: 'Ada' }`);
  await heal(page, page);
  expect(recorded.control).toMatchObject({ name: 'Ada' });
  expect(JSON.stringify(recorded.control)).not.toContain('lovelace');
});

test('reads a page whose components have no vnode, or a getter for a prop', async () => {
  const page = `${bar('<button it>Stock</button>')}<script>
    const [first, second] = document.querySelectorAll('button');
    first.__vueParentComponent = {};
    second.__vueParentComponent = { vnode: { props: { get name() { second.remove() } } } }</script>`;
  expect(await heal(page, page)).toEqual({ locator: undefined });
});

test('refuses a control of another role that always had the same key', async () => {
  const page = (own) =>
    `${react(own)}<p>Elsewhere</p><div id="more"></div><script>fixture.link('invoices', 'Invoices')</script>`;
  expect(await heal(page(`{ key: 'invoices', label: 'Invoice' }`), page('null'))).toHaveProperty('refusal');
});

test('refuses the next version of a thing, though its id differs only in that', async () => {
  const page = (version) => bar(`<button id="api-${version}" it>API ${version}</button>`);
  expect(await heal(page('v1'), page('v2'))).toHaveProperty('refusal');
});

test('repairs a control without a name whose picture was drawn anew', async () => {
  const page = (path, className) => bar(drawn('', path, `class="${className}" onclick="share()" it`));
  expect(await heal(page(4, 'send'), page(7, 'pass'))).toEqual({ locator: expect.stringContaining('pass') });
});

describe('a locator that counts its way to a row', () => {
  const written = [link('locator', code.value('.drop')), link('nth', code.value(1))];
  const list = (values, className = 'drop') =>
    `<ul>${values.map((value) => `<li><input value="${value}">${button(icon('bin'), 'drop', `class="${className}" ${value === 'height' ? 'it' : ''}`)}</li>`).join('')}</ul>`;
  const before = list(['width', 'height', 'depth']);

  test('is repaired in that row', async () => {
    const after = list(['width', 'height', 'depth'], 'erase');
    expect(await heal(before, after, { written })).toEqual({ locator: expect.any(String) });
    expect(JSON.stringify(recorded.control)).not.toContain('height');
  });

  test.each(['drop', 'erase'])('does not follow a row that a broken sort may have moved: .%s', async (className) => {
    expect(await heal(before, list(['height', 'width', 'depth'], className), { written })).toHaveProperty('refusal');
  });

  test('is not repaired in the row that has moved up', async () => {
    expect(await heal(before, list(['width', 'depth'], 'erase'), { written })).toHaveProperty('refusal');
  });

  test('does not follow the row into another list', async () => {
    const after = `${list(['width', 'depth'], 'erase')}<h2>Archived</h2>${list(['height', 'weight'], 'erase')}`;
    expect(await heal(before, after, { written })).toHaveProperty('refusal');
  });

  test('keeps to the first row, which may be what a sorting test is about', async () => {
    const values = ['height', 'width'];
    const rows = (values, className, marked) =>
      `<ul>${values.map((value) => `<li><b>${value}</b><button class="${className}" ${value === marked ? 'it' : ''}>Drop</button></li>`).join('')}</ul>`;
    const reversed = values.toReversed();
    const options = { written: [written[0], link('first')] };
    expect(await heal(rows(values, 'drop', 'height'), rows(reversed, 'drop', 'width'), options)).toEqual({
      locator: undefined,
    });
    options.control = recorded.control;
    expect(await heal('', rows(reversed, 'erase'), options)).toHaveProperty('refusal');
    expect(await heal('', rows(values, 'erase', 'height'), options)).toEqual({ locator: expect.any(String) });
  });
});

describe('a locator that still finds something', () => {
  const upload = (label, deed) => `<input type="file" aria-label="${label}" onchange="${deed}()" it>`;
  const byType = { written: [link('locator', code.value('[type=file]'))] };
  const byClass = { written: [link('locator', code.value('.extra'))] };
  const inRow = (tag) =>
    `<div style="cursor: pointer">Ada <${tag} class="extra" style="padding: 5px" it></${tag}></div><p style="cursor: pointer">Ada</p>`;
  const extra = (picture, deed) =>
    bar(button(`<i class="fa-${picture}"></i>`, deed, 'class="extra" style="height: 9px" it'));

  test.each([
    ['name and code', upload('Avatar', 'setAvatar'), upload('Invoice', 'addInvoice'), byType],
    ['icon and code', extra('funnel', 'narrow'), extra('printer', 'publish'), byClass],
    ['name for a second thing', upload('Contract', 'take'), upload('Former contract', 'takeOld'), byType],
  ])('is stopped at a control with another %s', async (_, before, after, options) => {
    expect(await heal(before, after, options)).toEqual({ refusal: expect.stringContaining('another control') });
  });

  test.each([
    ['name', upload('Avatar', 'setAvatar'), upload('Portrait', 'setAvatar'), byType],
    ['tag', inRow('button'), inRow('span'), byClass],
    ['code', extra('funnel', 'narrow'), extra('funnel', 'openFilters'), byClass],
  ])('is left alone where only the %s changed', async (_, before, after, options) => {
    expect(await heal(before, after, options)).toEqual({ locator: undefined });
  });
});

test('a sidecar from before aliases, pictures and rows still opens and heals', async () => {
  const project = createProject({}, { playwright: false });
  project.write('.hover/specs/bar.json', readFileSync(`${repoRoot}/test/fixtures/heal/early-sidecar.json`, 'utf8'));
  const [control] = (await readSidecar({ root: project.root }, 'bar')).controls;
  const options = { control, written: [role('button', 'Stock')] };
  const page = (deed) => bar(drawn('Inventory', 4, `id="stock-12" onclick="${deed}()" it`));
  expect(await heal('', page('countStock'), options)).toEqual({ locator: expect.stringContaining("'Inventory'") });
  expect(await heal('', page('orderMore'), options)).toHaveProperty('refusal');
});

test('without a fingerprint, a key keeps the old name', async () => {
  const written = [role('button', 'Invoice')];
  expect(await heal('', react(`{ key: 'invoices', label: 'Bill' }`), { written })).toHaveProperty('locator');
  expect(await heal('', react(`{ key: 'bill-invoices', label: 'Bill' }`), { written })).toHaveProperty('refusal');
});
