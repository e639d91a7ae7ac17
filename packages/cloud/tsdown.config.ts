import { addOn } from '../add-on.ts';

export default addOn({
  entry: 'src/hover-cloud.ts',
  // Loading its hundreds of files took a third of each command's time.
  deps: { onlyBundle: ['kysely'] },
  copy: ['src/dashboard/style.css', { from: 'node_modules/kysely/LICENSE', to: 'dist/licences/kysely' }],
});
