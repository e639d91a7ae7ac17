import { describe, expect, test } from 'vitest';
import { code } from '../src/flow/code.ts';
import { button, having, heal, icon, link, role } from './helpers/heal-step.ts';

const rows = (names, cell, [outer, row, text] = ['table', 'tr', 'td']) =>
  `<${outer}>${names.map((name) => `<${row} class="person"><${text}>${name}</${text}><${text}>${cell(name)}</${text}></${row}>`).join('')}</${outer}>`;
const only = (name) => (who) => button(name, 'edit', who === 'Bo' ? 'it' : '');
const form = (fields, submit = '<button>Send</button>') => `<h1>Contact</h1><form>${fields}${submit}</form>`;
const card = (title, key, text, more = '') =>
  `<div style="cursor: pointer" data-plan="${key}" ${more}><h3>${title}</h3><p>${text}</p></div>`;
const sections = (titles) =>
  Object.entries(titles)
    .map(
      ([key, title]) =>
        `<fieldset><legend>${title}</legend><label>Postcode <input name="${key}_postcode" ${key === 'bill' ? 'it' : ''}></label></fieldset>`,
    )
    .join('');
const frames = (payment) =>
  `<div><iframe title="Newsletter" srcdoc="<button>Confirm</button>"></iframe><iframe title="Payment" srcdoc="${payment}"></iframe></div>`;
const panel = (title, control) => `<fieldset><legend>${title}</legend><hr>${control}</fieldset>`;
const tool = (label, picture, more = '') => `<button aria-label="${label}" ${more}>${icon(picture)}</button>`;
const bar = (middle) => `<p><button>Bold</button>${middle}<button>Help</button></p>`;
const lines = (names, control) =>
  `<div>${names.map((name) => `<div class="line">${control(name)}<a class="who" href="#">${name}</a></div>`).join('')}</div>`;
const outline = (className) =>
  `<section><h2>Flows</h2><ul>${['Ada', 'Bo'].map((name) => `<li><div><b>${name}</b>${button('', 'hide', `class="${className}" style="height: 9px" ${name === 'Bo' ? 'it' : ''}`)}</div></li>`).join('')}</ul></section>`;
const menus = (names) =>
  `<p>${names.map((name) => `<span role="button" ${name === 'Insert' ? 'it' : ''}><button title="${name}">${icon('')}</button></span>`).join('')}</p>`;

describe('with a fingerprint', () => {
  test.each([
    [
      'a new caption on the same handler',
      button('Archive', 'shelve', 'it') + button('Print', 'print'),
      button('Print', 'print') + button('Put away', 'shelve', 'it'),
      "'Put away'",
    ],
    [
      'a caption that names the report which it exports',
      button('Export', 'save', 'it'),
      button('Export report', 'save', 'it'),
      "'Export report'",
    ],
    [
      "a form's only submit button",
      form('<input aria-label="Code">', '<button it>Apply</button>'),
      form('<input aria-label="Code">', '<button it>Use it</button>'),
      "'Use it'",
    ],
    [
      'a translation',
      `<a href="/basket" it>Basket</a> <a href="/help">Help</a>`,
      `<a href="/basket" it>Warenkorb</a> <a href="/help">Hilfe</a>`,
      "'Warenkorb'",
    ],
    [
      'a caption that became an icon',
      button('Search', 'find', 'it'),
      button('<svg width="9" height="9"></svg>', 'find', 'it id="search"'),
      '#search',
    ],
    [
      'rows that became a list',
      rows(['Ada', 'Bo'], only('Edit')),
      rows(['Bo', 'Ada'], only('Edit'), ['ul', 'li', 'span']),
      "getByRole('listitem').filter({ has: page.getByText('Bo'",
    ],
    [
      'a twin that was added',
      `<h2>Profile</h2>${button('Save', 'profile', 'it')}`,
      `<section><h2>Theme</h2>${button('Save', 'theme')}</section><section><h2>Profile</h2>${button('Save', 'profile', 'it')}</section>`,
      'Profile',
    ],
    [
      'a reworded card',
      card('Starter plan', 'starter', 'One seat', 'it') + card('Team plan', 'team', 'Ten seats'),
      card('Team plan', 'team', 'Ten seats') + card('Solo plan', 'starter', 'One seat', 'it'),
      "'Solo plan'",
    ],
    [
      'a new name on the same icon',
      bar(tool('Edit this note', 'pencil', 'it')),
      bar(tool('Make changes', 'pencil', 'it')),
      "'Make changes'",
    ],
    [
      'a new caption that opens the same panel',
      bar('<button aria-controls="filters" it>Refine</button>'),
      bar('<button aria-controls="filters" it>Narrow down</button>'),
      "'Narrow down'",
    ],
    [
      'other words for the sort of control',
      bar('<button it>Account dropdown</button>'),
      bar('<button it>Open account menu</button>'),
      "'Open account menu'",
    ],
    [
      'a control that assistive technology never saw',
      `<div aria-hidden="true">${button('Archive', 'shelve', 'it')}</div>`,
      `<div aria-hidden="true">${button('Put away', 'shelve', 'it')}</div>`,
      "'Put away'",
    ],
    [
      'a name that gained its shortcut',
      bar('<button it>Italic</button>'),
      bar('<button it>Italic (Ctrl+Shift+I)</button>'),
      'Italic (',
    ],
    [
      'a new name on an icon that only a namesake shares',
      `<header>${tool('close', 'cross')}</header><h2>Note</h2><main>${bar(tool('close', 'cross', 'it'))}</main>`,
      `<header>${tool('close', 'cross')}</header><h2>Note</h2><main>${bar(tool('close this sticky memo', 'cross', 'it'))}</main>`,
      "'close this sticky memo'",
    ],
    [
      'a control in a frame that has a twin',
      frames('<button it>Confirm</button>'),
      frames('<button it>Confirm now</button>'),
      "'Payment'",
    ],
  ])('repairs %s', async (_, before, after, part) => {
    expect(await heal(before, after)).toEqual({ locator: expect.stringContaining(part) });
  });

  test.each([
    [
      'a new label',
      '<label>Phone <input name="tel" it></label>',
      '<label>How to reach you <input name="tel" it></label>',
      "'How to reach you'",
    ],
    [
      'a label that became a placeholder',
      '<label>Town <input it></label>',
      '<input placeholder="Your town" it>',
      "'Your town'",
    ],
    [
      'a name that became a prompt',
      '<input placeholder="Tag name" it>',
      '<input placeholder="Add a tag" it>',
      "'Add a tag'",
    ],
  ])('repairs a field with %s', async (_, before, after, part) => {
    const other = '<label>Name <input></label>';
    expect(await heal(form(other + before), form(other + after), { does: 'fill' })).toEqual({
      locator: expect.stringContaining(part),
    });
  });

  test.each([
    [
      'a longer name outside the form that it submitted',
      form('<input aria-label="Note">', '<button it>Save</button>'),
      `${form('<input aria-label="Note">', '')}<aside><button>Save filter</button></aside>`,
      'nothing but its place',
    ],
    [
      'the opposite state',
      button('Follow', 'toggle', 'id="follow" it'),
      button('Unfollow', 'toggle', 'id="follow"'),
      'does something else',
    ],
    [
      'a harmful caption on the same handler',
      button('Save', 'run', 'it'),
      button('Delete', 'run'),
      'does something else',
    ],
    [
      'a lookalike with its own handler',
      button('Export', 'stock', 'it'),
      button('Export sales', 'sales'),
      'handler code changed',
    ],
    [
      'a stranger in the same place',
      '<p>Pick</p><button it>Archive</button>',
      '<p>Pick</p><button>Star</button>',
      'nothing but its place',
    ],
    [
      'another deed of a submit button',
      form('', '<button it>Publish</button>'),
      form('', '<button>Save draft</button>'),
      'nothing but its place',
    ],
    [
      'a longer noun with nothing else to go by',
      '<div role="tab" it>Plugins</div>',
      '<div role="tab">Plugin updates</div>',
      'nothing but its place',
    ],
    [
      'one more of a family of names',
      '<button it>New here</button><button>New journal here</button>',
      '<button>New task here</button><button>New journal here</button>',
      'nothing but its place',
    ],
    [
      'a name that shares one word',
      '<button it>Format as character</button><button>Format as block</button>',
      '<button>Insert character</button><button>Format as block</button>',
      'nothing but its place',
    ],
    [
      'another way to submit',
      form('', '<button it>Sign in</button>'),
      form('', '<button>Sign in with a passkey</button>'),
      'nothing but its place',
    ],
    [
      'a name that lost its verb',
      '<button it>Quick add</button>',
      '<button>Quick links</button>',
      'nothing but its place',
    ],
    [
      'a twin that only its position told apart',
      `<p>${button('Up', 'move')}${button('Up', 'move', 'it')}</p>`,
      `<p>${button('Up', 'move')}</p>`,
      '',
    ],
    ['a broken caption', button('Pay', 'pay', 'it'), button('Pay undefined', 'pay'), 'looks broken'],
    ['an untranslated key', button('Pay', 'pay', 'it'), button('checkout.pay', 'pay'), 'looks broken'],
    [
      'the same caption in another form',
      `<form aria-label="Billing"><button it>Save</button></form><form aria-label="Profile"><button>Save</button></form>`,
      `<form aria-label="Billing"></form><form aria-label="Profile"><button>Save</button></form>`,
      '',
    ],
    ['the last row left', rows(['Ada', 'Bo'], only('Edit')), `<p>Bo</p>${rows(['Ada'], only('Edit'))}`, 'picks a row'],
    [
      "a row's new title",
      rows(['Ada', 'Bo'], () => '').replace('Bo', '<a href="/2" it>Bo</a>'),
      rows(['Ada', 'Bo'], () => '').replace('Bo', '<a href="/2">Bob</a>'),
      'expected value',
    ],
    [
      "the same control in another list's row",
      `${rows(['Ada', 'Bo'], only('Close'))}<h2>Recent</h2>${rows(['Bo'], () => button('Close', 'edit'), ['ul', 'li', 'span'])}`,
      `${rows(['Ada', 'Bo'], () => '')}<h2>Recent</h2>${rows(['Bo'], () => button('Close', 'edit'), ['ul', 'li', 'span'])}`,
      'it was there before',
    ],
    ['a control that is disabled', button('Pay', 'pay', 'it'), button('Pay now', 'pay', 'disabled'), 'disabled'],
    [
      'a control behind a dialog',
      button('Pay', 'pay', 'it'),
      `<div aria-hidden="true">${button('Pay', 'pay')}</div><div role="dialog">Cookies</div>`,
      'behind a dialog',
    ],
    [
      'two equal successors',
      button('Pay', 'pay', 'it'),
      button('Pay now', 'pay') + button('Pay here', 'pay'),
      'about as likely',
    ],
    [
      'another object under the same icon',
      bar(tool('Export CSV', 'arrow', 'it')),
      bar(tool('Export PDF', 'arrow')),
      'nothing but its place',
    ],
    [
      'a new caption beside the same caret',
      bar(`<button it>Sort ${icon('caret')}</button>`),
      bar(`<button>Group ${icon('caret')}</button>`),
      'nothing but its place',
    ],
    [
      'another name and icon on the same handler',
      bar(button(`${icon('bolt')} Active`, 'flip', 'it')),
      bar(button(`${icon('book')} Logged`, 'flip')),
      'its icon changed',
    ],
    [
      'another name on a handler that only passes the event on',
      bar(button('Active', 'event.preventDefault(); props.onClick', 'it')),
      bar(button('Logged', 'event.preventDefault(); props.onClick')),
      'nothing but its place',
    ],
    [
      'another subject in the same sort of control',
      bar('<button it>Account dropdown</button>'),
      bar('<button>Language dropdown</button>'),
      'nothing but its place',
    ],
    [
      'the control of the next line, once it is the only one',
      lines(['Ada', 'Bo'], only('Close')),
      lines(['Ada', 'Bo'], (name) => (name === 'Ada' ? button('Close', 'edit') : '')),
      'No element is clearly',
    ],
    [
      "a row's namesake of a tab that is gone",
      `<div role="tablist"><div role="tab" it>More</div></div>${rows(['Ada', 'Bo'], () => button('more', 'actions'))}`,
      rows(['Ada', 'Bo'], () => button('more', 'actions')),
      'it was there before',
    ],
    [
      "a twin of a section's field",
      sections({ bill: 'Billing', ship: 'Shipping' }),
      sections({ ship: 'Shipping', gift: 'Gift' }),
      'one of the other sections',
    ],
    [
      'a longer name that gained a handler',
      bar('<button it>Copy</button>'),
      bar(button('Copy address', 'share')),
      'handler code changed',
    ],
    ["the control of a frame's twin", frames('<button it>Confirm</button>'), frames('Closed'), ''],
    [
      "the control of a section's twin, once it is the only one",
      `<div>${panel('Billing', '<button it>Save</button>')}${panel('Shipping', '<button>Save</button>')}</div>`,
      `<div>${panel('Billing', '')}${panel('Shipping', '<button>Save</button>')}</div>`,
      'picks a row',
    ],
    [
      'a submit button with another purpose',
      form('', '<button it>Apply</button>'),
      form('', '<button>Apply for credit</button>'),
      'for something else',
    ],
    [
      'a field that keeps only its general noun',
      '<input placeholder="Field value" it>',
      '<input placeholder="Default value">',
      'for something else',
    ],
  ])('refuses %s', async (_, before, after, part) => {
    expect(await heal(before, after)).toEqual({ refusal: expect.stringContaining(part) });
  });

  test.each(['Display name', 'Company size', 'Former company name', 'Company name for tax invoices'])(
    'refuses the field %s in the place of Company name',
    async (other) => {
      const page = (label) => form(`<label>Name <input></label><label>${label} <input it></label>`);
      expect(await heal(page('Company name'), page(other), { does: 'fill' })).toHaveProperty('refusal');
    },
  );

  test('repairs a control in a row that an outer text picks too', async () => {
    const section = link('locator', code.value('section'));
    const written = [section, having('Flows'), role('listitem'), having('Bo'), link('locator', code.value('.eye'))];
    expect(await heal(outline('eye'), outline('eye-toggle'), { written })).toEqual({
      locator: expect.stringMatching(/'Flows'.*'Bo'/),
    });
  });

  test('follows a control that was in no row into a list', async () => {
    const share = button(icon('link'), 'share', 'it');
    const page = (draft, tools) =>
      `<div><p>Draft</p>${draft}</div><ul><li>${button('Print', 'print')}${tools}</li></ul>`;
    const written = [link('locator', code.value('div')), having('Draft'), role('button')];
    expect(await heal(page(share, ''), page('', share), { written })).toEqual({ locator: expect.any(String) });
  });

  test('follows a counted wrapper by the name of the button in it', async () => {
    const written = [link('locator', code.value('span')), link('nth', code.value(1))];
    const [before, after] = [menus(['Heading', 'Insert', 'Table']), menus(['Insert', 'Table', 'Heading'])];
    expect(await heal(before, after, { written })).toEqual({ locator: expect.any(String) });
  });
});
