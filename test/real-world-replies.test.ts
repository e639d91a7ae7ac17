import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { click, fill, sharedRecorder, times } from './helpers/recorder.ts';

// Each page is the smallest form of something that a published application does.
const app = sharedRecorder();

const sprite = (name) => `<svg width="20" height="20"><use href="#${name}"></use></svg>`;

test('waits for a dialog that opens once its picture has loaded', async () => {
  const logo = ({ response }) =>
    void setTimeout(() => {
      response.setHeader('content-type', 'image/svg+xml').end('<svg xmlns="http://www.w3.org/2000/svg"/>');
    }, 150);
  await app.open(
    `<button onclick="load()">Sign in</button><dialog><img alt=""><p>Who are you?</p></dialog>
    <script>function load() {
      $('img').addEventListener('load', () => $('dialog').showModal());
      $('img').src = '/logo.svg';
    }</script>`,
    { '/logo.svg': logo },
  );
  expect(await app.act(click('button "Sign in"'))).toContain('Who are you?');
});

test('waits for a socket to open and for the answer to each question on it', async () => {
  const sockets = new WebSocketServer({ server: app.server });
  onTestFinished(() => sockets.close());
  sockets.on('connection', (socket) =>
    socket.on('message', (question) =>
      setTimeout(() => socket.send(`${question} loaded`), `${question}` === 'User' ? 0 : 120),
    ),
  );
  await app.open(`<button onclick="connect()">Connect</button><script>function connect() {
    const socket = new WebSocket('ws://' + location.host);
    socket.onopen = () => ['User', 'Projects'].forEach((question) => socket.send(question));
    socket.onmessage = ({ data }) => say(data);
  }</script>`);
  expect(await app.act(click('button "Connect"'))).toContain('Projects loaded');
});

test('takes fields that only refuse autofill for ordinary ones, and still hides a shown password', async () => {
  const field = (name, value) => `<input aria-label="${name}" autocomplete="new-password" value="${value}">`;
  const reply = await app.open(
    field('Server', 'db.internal') + field('Port', '5432') + field('User', 'reader') + field('Password', 'tr0ub4dor-x'),
  );
  expect(reply).toMatch(/textbox "Server" \[e\d+\] = "db.internal"/);
  expect(reply).not.toContain('tr0ub4dor-x');
  expect(await app.open(field('Kennwort', 'g3heim-wort'))).not.toContain('g3heim-wort');
});

test('names icon buttons by their sprite, takes that name as a target, and reports a new icon', async () => {
  const reply = await app.open(`
    <button onclick="this.querySelector('use').setAttribute('href', '#star-filled')"><i class="ui-icon">${sprite('star')}</i></button>
    <button><svg width="20" height="20" data-icon="trash"></svg></button>`);
  expect(reply).toMatch(/button \[e\d+\] \(star\) button \[e\d+\] \(trash\)/);
  expect(await app.act(click('button "star"'))).toContain('(star-filled)');
});

test('finds a field by the caption beside it, before one whose name only holds that word', async () => {
  await app.open(`
    <div><div>Name *</div><div><span><input oninput="say('captioned')"></span></div></div>
    <label>Company name <input oninput="say('labelled')"></label>`);
  expect(await app.act(fill('textbox "Name"', 'Ada'))).toContain('captioned');
});

test('clicks a shape whose caption lets the pointer through, and records it by that caption', async () => {
  await app.open(`<svg width="300" height="100">
    <g class="shape" style="cursor: move" onclick="say('picked')">
      <rect width="120" height="40" fill="tan"/><text x="20" y="25" pointer-events="none">Start</text>
    </g></svg><p>Start</p>`);
  expect(await app.act(click('clickable "Start"'))).toContain('picked');
  expect(await app.inspect('recording')).toContain('Click "Start"');
});

test('tells twins apart by the text ahead of each', async () => {
  const hits = (title) => `<p>${title}</p><div><div><div><a href="#trip">Trip</a></div></div></div>`;
  await app.open(hits('Title matches') + hits('Other matches'));
  expect(await app.refused(click('link "Trip"'))).toMatch(/near "Title matches"\n.*near "Other matches"/);
});

test('says each toast once, and which dialog went', async () => {
  const toast = (text) => `<div><div role="alert" aria-label="${text}">${text}</div></div>`;
  await app.open(`
    <div role="dialog"><h2>Edit user</h2><button onclick="save()">Save</button></div>
    <div aria-live="polite">${toast('User added')}</div>
    <script>function save() {
      $('[role=dialog]').remove();
      $('[aria-live]').insertAdjacentHTML('beforeend', '${toast('User updated')}');
    }</script>`);
  const reply = await app.act(click('button "Save"'));
  expect(reply.match(/User \w+/g)).toEqual(['User updated']);
  expect(reply).toContain('- dialog: Edit user');
});

test('leaves out text parked off the page, and does not repeat a layer that moved or began to scroll', async () => {
  const reply = await app.open(`
    <p id="tip">Tip</p>
    <div style="max-height: 2000px; overflow: auto; line-height: 10px">
      <button onclick="grow(this)">More</button>${times(120, (row) => `<div>Entry ${row}</div>`)}
    </div>
    <span style="position: absolute; top: -1000px">Measured</span>
    <script>function grow(button) {
      button.insertAdjacentHTML('afterend', '<p style="height: 2000px">Details</p>');
      document.body.append($('#tip'));
    }</script>`);
  expect(reply).not.toContain('Measured');
  const changes = await app.act(click('button "More"'));
  expect(changes).toContain('Details');
  expect(changes).not.toContain('Entry');
});
