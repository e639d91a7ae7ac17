import { json } from './recorder.ts';

/** One page with the things that make recorded tests brittle. `bug` breaks one feature; `shifted` changes what should not matter. */
export function nursery() {
  const state = { bug: undefined, shifted: false };
  const random = () => Math.random().toString(36).slice(2, 8);
  const unless = (bug, code) => (state.bug === bug ? '' : code);
  const row = (name) => `<tr id="r${random()}1"><td>${name}</td><td>${state.shifted ? 9 : 3} minutes ago</td>
    <td><button class="css-${random()}" onclick="window.basket?.(closest('tr'))">&#xe901; Add</button>
    <button class="drop" onclick="if (confirm('Delist ${name}?')) { ${unless('delist', "closest('tr').remove()")} }">Delist</button></td></tr>`;
  const page = () => {
    const plants = ['Fern 1', 'Fern 12', `Ivy \`\${x}\` \\ "tall"`, 'Moss'];
    const id = `:r${random()}:`;
    return `<title>Nursery</title><style>.drop { visibility: hidden } tr:hover .drop { visibility: visible }</style>
      ${state.shifted ? '<p>Spring sale <button>Add</button></p>' : ''}
      <table>${(state.shifted ? ['Aloe', ...plants.reverse()] : plants).map(row).join('')}</table>
      <ul aria-label="Basket"></ul>
      <label for="${id}">Gift note</label><input id="${id}" data-testid="field-${random()}7">
      <button onclick="order()">Order (${state.shifted ? 5 : 2})</button>
      <script>
        onload = () => import('/nursery/basket.js');
        async function order() {
          const { number, total } = await (await fetch('/nursery/orders', { method: 'POST' })).json();
          say('Order #' + number + ' placed at ' + new Date().toLocaleTimeString() + ', total $' + total + ', note: ' + $('input').value);
        }
      </script>`;
  };
  // The buttons are there a while before what they do is.
  const script = ({ response }) => {
    const add =
      "$('ul').append(Object.assign(document.createElement('li'), { textContent: row.cells[0].textContent }))";
    const code = `window.basket = (row) => { ${unless('add', add)} }`;
    setTimeout(() => response.setHeader('content-type', 'text/javascript').end(code), 400);
  };
  let orders = 1040;
  const order = () => ({ number: ++orders, total: state.bug === 'total' ? '41.50' : '14.50' });
  return { state, routes: { '/nursery': page, '/nursery/basket.js': script, '/nursery/orders': json(order) } };
}
