import type { Product, Shape } from '../model.ts';

export const accounts = {
  alice: { name: 'Alice Sample', email: 'alice@example.com', password: 'sample-pass-alice' },
  bob: { name: 'Bob Sample', email: 'bob@example.com', password: 'sample-pass-bob' },
};

export const percentOffByCoupon = new Map([['WELCOME10', 10]]);

export const SHIPPING = 600;

const stock: [Shape, name: string, description: string, price: number, glaze: string, backdrop: string][] = [
  ['mug', 'Morning mug', 'Rust glaze, 350 ml', 2400, '#c2603a', '#f6e1d3'],
  ['teapot', 'Moss teapot', 'Pours four cups, never drips', 6800, '#5d7a5a', '#e2e9da'],
  ['bowl', 'Noodle bowl', 'Deep indigo, 19 cm', 3200, '#3d5479', '#dde4ee'],
  ['vase', 'Bud vase', 'Ochre, for a single stem', 3800, '#d29a38', '#f7ebcf'],
  ['plates', 'Supper plates', 'A stack of four, 24 cm', 7600, '#5b8a8b', '#dbeae7'],
  ['jug', 'Water jug', 'Plum glaze, 1.2 litres', 5400, '#85506a', '#eedfe5'],
  ['planter', 'Sill planter', 'Drains into its own saucer', 2900, '#b9744f', '#ece6d8'],
  ['cup', 'Espresso cup', 'Charcoal, with a saucer', 1800, '#46464c', '#e6e3df'],
];

export const products: Product[] = stock.map(([shape, name, description, price, glaze, backdrop]) => ({
  id: shape,
  name,
  description,
  price,
  picture: { shape, glaze, backdrop },
}));
