import { expect, test } from 'vitest';
import { click, fill, json, sharedRecorder } from './helpers/recorder.ts';

// Each page is the smallest form of something that a published application does.
const app = sharedRecorder();

/** Saves the recording, and gives what it asserts and the spec on one line. */
async function save(name) {
  const { reply, spec } = await app.save(name);
  return { asserted: reply.match(/^step \d+: .*/gm), spec: spec.replace(/\s+\./g, '.').replace(/\s+/g, ' ') };
}

test('scopes a control only where it repeats, and by what says which', async () => {
  const setting = (caption, field) => `<div class="line"><div>${caption}</div><div>${field}</div></div>`;
  const card = (name) => `<div class="col-6"><div class="card"><div><div><h3>${name}</h3></div></div>
    <div><button onclick="say('Invited ${name}')">Invite</button></div></div></div>`;
  await app.open(`
    <div>
      ${setting('Server', '<input data-testid="server">')}
      ${setting('Port', '<input data-testid="port" placeholder="5432">')}
    </div>
    <section><div>Body</div><div>${'<button><b></b></button>'.repeat(16)}</div><div role="textbox" contenteditable data-editor-node="value"></div></section>
    <div id="editor"></div>
    <div>${card('Ada')}${card('Grace')}</div>
    <a href="#back"><div>Writing in the Posts collection</div><div>All changes saved</div></a>
    <script>
      const draw = () => {
        $('#editor').innerHTML = '<div><b>Post editor</b><div><button onclick="draw()">Refresh</button></div></div>';
      };
      draw();
    </script>`);
  await app.act(
    fill('textbox "Server"', 'db.internal'),
    fill('textbox "Port"', '6000'),
    fill('textbox "Body"', 'Hello'),
    click('button "Refresh"'),
    click('button "Refresh"'),
    click('link "Writing in"'),
    click('button "Invite"', 'text "Grace"'),
  );
  const { spec } = await save('Scopes');
  expect(spec).toContain("await page.getByTestId('server').fill");
  expect(spec).toContain("await page.getByTestId('port').fill");
  expect(spec).not.toContain('data-editor-node');
  expect(spec).not.toContain('Post editor');
  expect(spec).not.toContain('All changes saved');
  expect(spec).toContain(
    "const card = page.locator('.card').filter({ has: page.getByText('Grace', { exact: true }) });",
  );
});

test('asserts the outcome of an edit, and not what went on around it', async () => {
  await app.open(
    `<input aria-label="Name" oninput="suggest()"><button id="all" aria-expanded="false">Names</button><div id="hints"></div>
    <button onclick="add()">Add</button>
    <div id="canvas"></div>
    <aside><table><tr><td>Sheet</td><td>Main</td></tr></table></aside>
    <div id="toasts"></div>
    <script>
      function suggest() {
        $('#all').ariaExpanded = 'true';
        $('#hints').innerHTML = '<p>No names found</p>';
        setTimeout(() => fetch('/draft', { method: 'PUT' }), 120);
      }
      function add() {
        const name = $('input').value;
        $('input').value = $('#hints').innerHTML = '';
        $('#canvas').innerHTML = '<div style="cursor: move" oncontextmenu="menu(event)">' + name + '</div>';
        $('table').innerHTML = '<tr><td>Kind</td><td>Shape</td></tr>';
        $('#toasts').innerHTML = '<div class="toast"><div>Success</div><div>The shape was added</div></div>';
      }
      function menu(event) {
        event.preventDefault();
        document.body.insertAdjacentHTML('beforeend',
          '<ul><li><a href="#" onclick="return false">Copy</a></li><li><a href="#" onclick="return erase()">Delete</a></li></ul>');
      }
      function erase() {
        $('ul').remove();
        $('#canvas').innerHTML = '';
        $('table').innerHTML = '<tr><td>Sheet</td><td>Main</td></tr>';
        return false;
      }
    </script>`,
    { '/draft': json({}) },
  );
  await app.act(
    fill('textbox "Name"', 'Box {{unique}}'),
    click('button "Add"'),
    { do: 'rightclick', on: 'text "Box {{unique}}"' },
    click('link "Delete"'),
  );
  const { asserted } = await save('Outcomes');
  expect(asserted.toSorted()).toEqual([
    'step 3: "Box {{unique}}" is visible',
    'step 3: "The shape was added" is visible',
    'step 5: "Box {{unique}}" is hidden',
  ]);
});

test('fails when a record deleted on its own page is still in the list', async () => {
  const posts = (deletes) => `<main></main><script>
    let titles = ['Launch', 'Roadmap', 'Pricing', 'Hiring'];
    const remove = (title) => { if (${deletes}) titles = titles.filter((other) => other !== title); location.hash = '/list'; };
    onhashchange = onload = () => {
      const title = location.hash.split('/')[2];
      $('main').innerHTML = title
        ? '<h1>Edit post</h1><button onclick="erase()">Delete</button>'
        : '<h1>Posts</h1><p class="message">No drafts today</p><ul>' +
          titles.map((name) => '<li><a href="#/posts/' + name + '">' + name + '</a></li>').join('') + '</ul>';
      window.erase = () => remove(title);
    };
  </script>`;
  app.serve({ '/posts': posts(true) });
  await app.ok('browser_navigate', { url: '/posts#/list', fresh: true });
  await app.act(click('link "Launch"'), click('button "Delete"'));
  const { asserted, spec } = await save('Delete a post');
  expect(asserted).toContain('step 3: "Launch" is hidden');
  expect(spec).toMatch(/name: 'Launch', exact: true \}\)\)\.toBeVisible\(\).*toBeHidden/);
  expect(spec).not.toContain('No drafts today');

  app.serve({ '/posts': posts(false) });
  expect((await app.call('verify_specs', { specs: ['delete-a-post'] })).text).toContain('toBeHidden');
});

test('leans on no other entry of a list, and on nothing that an earlier run left', async () => {
  const names = ['Samples'];
  const page = () => `
    <input aria-label="Folder"><button onclick="create()">Create</button>
    <div class="recent-folders"><div><b>Opened</b></div></div>
    <div class="all-folders">${names.map((name) => `<div><b>${name}</b></div>`).join('')}</div>
    <button onclick="this.querySelector('use').setAttribute('href', '#starred')"><svg width="20" height="20"><use href="#star"/></svg></button>
    <script>async function create() {
      const name = $('input').value;
      await fetch('/folders?name=' + name, { method: 'POST' });
      for (const list of document.querySelectorAll('[class$=folders]'))
        list.insertAdjacentHTML('afterbegin', '<div><b>' + name + '</b></div>');
    }</script>`;
  await app.open(page, { '/folders': json(({ url }) => names.unshift(url.searchParams.get('name'))) });
  await app.act(
    fill('textbox "Folder"', 'Site {{unique}}'),
    click('button "Create"'),
    click('text "Site {{unique}}"', 'css ".all-folders"'),
    click('button "star"'),
  );
  const { asserted, spec } = await save('Folders');
  expect(spec).toContain("page.locator('.all-folders').getByText(`Site ");
  expect(spec).not.toMatch(/Samples|Opened|Site [\\a-z\d]/);
  expect(asserted).toContain('step 5: the "starred" icon is visible');
});

test('waits for an app that its last step starts', async () => {
  await app.open('<a href="/editor">Open the editor</a>', {
    '/editor': '<main></main><script src="/editor.js"></script>',
    '/editor.js': ({ response }) => void response.end("$('main').innerHTML = '<h1>Editor</h1>'"),
  });
  await app.act(click('link "Open the editor"'));
  expect((await save('Start')).spec).toMatch(/settled\(page, \(\) => page\.getByRole\('link'/);
});
