import type { Scenario } from '../types.ts';
import { editTrial, openDialog, saveTeam } from './edit-row.ts';

export const scenario: Scenario = {
  name: 'Edit row 37, reading the dialog first',
  start: () =>
    editTrial(50, [
      { steps: [openDialog], thenReads: ['Save'] },
      { steps: saveTeam, thenReads: ['Member saved'] },
    ]),
};
