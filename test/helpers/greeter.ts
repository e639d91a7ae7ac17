import { createServer } from 'node:http';
import { listen } from './processes.ts';

/** A one-page app, a flow through it as tool calls, and a switch that breaks what the flow is about. */
export async function serveGreeter() {
  const app = { broken: false, url: '' };
  const server = createServer((_, response) => {
    const greet = app.broken ? '' : "result.textContent = 'Hello, ' + visitor.value";
    response.setHeader('content-type', 'text/html');
    response.end(`<!doctype html><title>Greeter</title>
      <label>Name <input id="visitor"></label>
      <button onclick="${greet}">Greet</button>
      <p role="status" id="result"></p>`);
  });
  app.url = await listen(server);
  return app;
}

export const GREETER_SPEC = '__vibe_tests__/greet-a-visitor.spec.ts';

export const greeterFlow = [
  { name: 'browser_navigate', input: { url: '/' } },
  {
    name: 'browser_act',
    input: {
      steps: [
        { do: 'fill', on: 'textbox "Name"', value: 'Sample' },
        { do: 'click', on: 'button "Greet"' },
      ],
    },
  },
  { name: 'crystallize_spec', input: { name: 'Greet a visitor' } },
];
