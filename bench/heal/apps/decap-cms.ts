import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { listen } from '../../../examples/shop/server/listen.ts';
import type { App, Server } from '../types.ts';
import { words } from '../words/decap-cms.ts';
import { installed } from './serve.ts';

const CONFIG = `backend: { name: test-repo }
media_folder: uploads
collections:
  - name: posts
    label: Posts
    label_singular: Post
    folder: posts
    create: true
    fields:
      - { name: title, label: Title, widget: string }
      - { name: summary, label: Summary, widget: text, required: false }
      - { name: featured, label: Featured, widget: boolean, required: false }
      - { name: body, label: Body, widget: markdown }
  - name: authors
    label: Authors
    label_singular: Author
    folder: authors
    create: true
    fields:
      - { name: title, label: Name, widget: string }
`;

/** What the in-memory backend starts with. */
const POSTS = Object.fromEntries(
  ['Spring sale', 'New glazes', 'Opening hours'].map((title, index) => [
    `${index}.md`,
    { content: `---\ntitle: ${title}\n---\nAbout ${title.toLowerCase()}.` },
  ]),
);

const PAGE = `<!doctype html><meta charset="utf-8"><title>Content Manager</title>
<body><script>window.repoFiles = ${JSON.stringify({ posts: POSTS })}</script><script src="/decap-cms.js"></script>`;

function start(): Promise<Server> {
  const site = new Hono()
    .get('/', (c) => c.html(PAGE))
    .get('/config.yml', (c) => c.body(CONFIG, 200, { 'content-type': 'text/yaml' }))
    .get('/:file{[\\w.-]+\\.js}', async (c) => {
      const script = await readFile(installed('decap-cms/dist', c.req.param('file')), 'utf8');
      return c.body(script, 200, { 'content-type': 'text/javascript; charset=utf-8' });
    });
  return listen(site);
}

export const app: App = {
  start,
  words,
  data: 'a[href*="/entries/"]',
  rows: 'li:has(> a[href*="/entries/"])',
  screens: {
    async entries(page) {
      await page.goto('/');
      await page.getByRole('button', { name: 'Login' }).click();
      await page.getByText('Spring sale').waitFor();
    },
    async menu(page) {
      await page.getByText('Quick add').click();
      await page.getByRole('menuitem').first().waitFor();
    },
    async media(page) {
      await page.keyboard.press('Escape');
      await page.getByRole('button', { name: 'Media' }).click();
      await page.getByText('No assets found').waitFor();
    },
    async editor(page) {
      await page.getByRole('button', { name: 'Close' }).click();
      await page.getByText('Spring sale').click();
      await page.getByLabel('Title').waitFor();
    },
  },
};
