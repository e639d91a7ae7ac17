import { addOn } from '../add-on.ts';

export default addOn({ entry: 'src/hover-cloud.ts', deps: { onlyBundle: [] }, copy: ['src/dashboard/style.css'] });
