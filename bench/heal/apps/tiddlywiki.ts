import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../types.ts';
import { words } from '../words/tiddlywiki.ts';
import { installed, serve } from './serve.ts';

const NOTES = ['Reading list', 'Garden plan', 'Trip notes'];

function prepare(folder: string, port: number): string[] {
  const info = {
    plugins: ['tiddlywiki/tiddlyweb'],
    themes: ['tiddlywiki/vanilla', 'tiddlywiki/snowwhite'],
  };
  const tiddlers = [
    ...NOTES.map((title) => ({ title, text: `About the ${title.toLowerCase()}.`, modified: '20250101120000000' })),
    { title: '$:/DefaultTiddlers', text: '[[Reading list]] [[Garden plan]]' },
    { title: '$:/config/AnimationDuration', text: '0' },
  ];
  writeFileSync(join(folder, 'tiddlywiki.info'), JSON.stringify(info));
  writeFileSync(join(folder, 'notes.json'), JSON.stringify(tiddlers));
  const listen = ['--listen', 'host=127.0.0.1', `port=${port}`];
  return [installed('tiddlywiki/tiddlywiki.js'), folder, '--load', 'notes.json', ...listen];
}

export const app: App = {
  start: () => serve(prepare),
  words,
  data: 'a.tc-tiddlylink, .tc-tag-label',
  purposeClass: /^tc-(btn-(?=%)|image-(?!button$))/,
  rows: '.tc-tiddler-frame, .tc-sidebar-tab-open-item, .tc-menu-list-subitem, .tc-tiddler-body tr',
  screens: {
    async story(page) {
      await page.goto('/');
      await page.locator('.tc-tiddler-frame').first().waitFor();
    },
    async menu(page) {
      await page.getByTitle('More actions').first().click();
      await page.locator('.tc-drop-down').waitFor();
    },
    async editor(page) {
      await page.locator('.tc-site-title').click();
      await page.getByTitle('Edit this tiddler').first().click();
      await page.locator('.tc-editor-toolbar').waitFor();
    },
    async tools(page) {
      await page.getByTitle('Discard changes to this tiddler').click();
      await page.locator('.tc-sidebar-lists').getByText('Tools', { exact: true }).click();
    },
    async settings(page) {
      await page.locator('.tc-sidebar-lists').getByText('Recent', { exact: true }).click();
      await page.getByTitle('Open control panel').first().click();
      await page.locator('.tc-control-panel').first().waitFor();
    },
  },
};
