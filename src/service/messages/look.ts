import { z } from 'zod';
import { isHeadless } from '../../browser/host.ts';
import { roomFor } from '../room.ts';
import { type Family, handler } from './family.ts';

const shape = {
  corner: z.enum(['top-left', 'top-right', 'bottom-left', 'bottom-right']),
  theme: z.enum(['system', 'light', 'dark']),
};

/** Each flow starts in a clean window, whose storage knows nothing of where and how the person keeps the widget. */
export const look: Family = {
  greet({ service, page, reply }) {
    if (page && service.look) reply({ type: 'look', payload: service.look });
    if (page && !isHeadless())
      roomFor(page).then(
        (payload) => reply({ type: 'room', payload }),
        () => {},
      );
  },
  handlers: {
    'keep-look': handler(shape, (payload, { service }) => {
      service.look = payload;
    }),
  },
};
