import { describe, expect, test } from 'vitest';
import { code } from '../src/flow/code.ts';
import { button, having, heal, icon, link, role } from './helpers/heal-step.ts';

describe('with only a locator', () => {
  test.each([
    ['another spelling', [role('button', 'Sign in')], '<button it>Log in</button><button>Sign up</button>', "'Log in'"],
    [
      'the old name in the code',
      [role('link', 'Export stock')],
      '<a href="/stock" it>Export the list</a><a href="/sales">Export sales</a>',
      "'Export the list'",
    ],
    [
      'a caption that became an icon, by its id',
      [role('button', 'Deploy')],
      `<button id="header-deploy-btn" it>${icon('rocket')}</button>`,
      'header-deploy-btn',
    ],
    [
      'a new role, beside a control that differs in its name too',
      [role('menuitem', 'Post')],
      '<a href="/posts">Posts</a><button it>Post</button>',
      "'button'",
    ],
    [
      'a renamed id',
      [link('locator', code.value('form #submit-order'))],
      '<button id="orderSubmit" it>Go</button>',
      "'Go'",
    ],
    [
      'a renamed dialog',
      [role('dialog', 'Edit member'), role('button', 'Save')],
      '<button>Save</button><div role="dialog" aria-label="Edit this member"><button it>Save</button></div>',
      "'Edit this member'",
    ],
  ])('repairs %s', async (_, written, after, part) => {
    expect(await heal('', after, { written })).toEqual({ locator: expect.stringContaining(part) });
  });

  test.each([
    ['a longer name that may always have been there', [role('button', 'Publish')], button('Publish later', 'publish')],
    ['a harmful longer name', [role('button', 'Delete')], button('Delete account', 'remove', 'class="delete"')],
    ['a link whose name a form has too', [role('link', 'Sign in')], '<form><button>Sign in</button></form>'],
    ['a plural of another role', [role('menuitem', 'Post')], '<a href="/posts">Posts</a>'],
    [
      'a button without a name whose code has the word',
      [role('button', 'Close')],
      button('<svg width="9" height="9"></svg>', 'closeAll'),
    ],
    ['a title of that name', [role('link', 'Export')], '<div style="cursor: move">Export</div>'],
    [
      'a tooltip of a button with another name',
      [role('button', 'More actions')],
      '<button title="More actions">Share</button>',
    ],
    [
      'a button without a name whose id only starts with the word',
      [role('button', 'Deploy')],
      `<button id="deploy-options">${icon('caret')}</button>`,
    ],
    ['a cross without a name', [role('button', 'Close')], `<button>${icon('close')}</button>`],
    [
      'the one row that is left',
      [link('locator', code.value('#user-cy > .remove'))],
      '<ul><li id="user-ada">Ada <button class="remove">Remove</button></li></ul>',
    ],
    [
      'the one that is left of those it counted',
      [role('button', 'Remove'), link('nth', code.value(1))],
      '<button>Remove</button>',
    ],
    [
      'a card with the text of a row that has left its list',
      [role('listitem'), having('Bo'), role('button', 'Close')],
      '<ul><li>Ada <button>Close</button></li></ul><article><h2>Bo</h2><button>Close</button></article>',
    ],
    [
      'an entry of that name in an outline',
      [role('link', 'Orders')],
      '<ul><li><div onclick="reveal()">Orders</div></li></ul>',
    ],
    [
      "a dialog's title that can be dragged",
      [role('link', 'Export')],
      '<div role="dialog" aria-label="Export"><div style="cursor: move" onclick="raise()">Export</div></div>',
    ],
    ['a synonym', [role('button', 'Remove')], '<button>Delete</button>'],
    ['a link in the header', [role('button', 'Check out')], '<header><a href="/out">Check out</a></header>'],
    ['a dialog that did not open', [role('dialog'), role('button', 'Delete')], '<button>Delete</button>'],
  ])('refuses %s', async (_, written, after) => {
    expect(await heal('', after, { written })).toHaveProperty('refusal');
  });
});
