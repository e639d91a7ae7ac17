import { useId } from 'react';
import type { Product, Shape } from '../../model.ts';

/** Paths on a 200 by 160 canvas. `clayFrom` is the height at which the glaze stops. */
const outlines: Record<Shape, { body: string; handle?: string; leaves?: string; clayFrom: number }> = {
  mug: {
    body: 'M62 54h64v64q0 14-14 14H76q-14 0-14-14z',
    handle: 'M124 70h6a18 18 0 0 1 0 36h-6',
    clayFrom: 115,
  },
  cup: {
    body: 'M72 82h56q0 32-18 42h38q-4 8-18 8H70q-14 0-18-8h38q-18-10-18-42z',
    handle: 'M125 92h5a9 9 0 0 1 0 18h-11',
    clayFrom: 124,
  },
  bowl: { body: 'M42 74h116q-2 40-38 51v7H80v-7q-36-11-38-51z', clayFrom: 117 },
  plates: {
    body: [76, 90, 104, 118].map((top) => `M38 ${top}h124q-8 10-32 11v3H70v-3q-24-1-32-11z`).join(''),
    clayFrom: 129,
  },
  teapot: {
    body: 'M78 132q-14-8-17-24-14-4-17-20-2-10-10-14h12q8 4 10 12 2 4 6 4 4-16 20-24 4-8 14-9a7 7 0 1 1 8 0q10 1 14 9 22 10 22 36 0 20-18 30z',
    handle: 'M132 82c34-14 36 30 4 32',
    clayFrom: 121,
  },
  jug: {
    body: 'M64 34h54q-6 22 4 42 20 40-2 56H76q-22-16-2-56 12-24-10-42z',
    handle: 'M115 48c36-4 38 36 12 48',
    clayFrom: 116,
  },
  vase: {
    body: 'M90 58h20q-6 16 6 26 28 28 0 48H84q-28-20 0-48 12-10 6-26z',
    leaves: 'M99 60q0-14 3-22-2-16 14-22 4 16-12 23-3 9-3 21zM100 50q-18 0-20-18 18 0 20 18z',
    clayFrom: 120,
  },
  planter: {
    body: 'M66 80h68v12h-4l-6 32h12v8H64v-8h12l-6-32h-4z',
    leaves: 'M100 82q-18-28 0-58 18 30 0 58zM96 82Q68 72 64 42q26 10 32 40zM104 82q28-10 32-40-26 10-32 40z',
    clayFrom: 124,
  },
};

export function Picture({ product }: { product: Product }) {
  const { shape, glaze, backdrop } = product.picture;
  const { body, handle, leaves, clayFrom } = outlines[shape];
  const clip = useId();
  return (
    <svg className="picture" viewBox="0 0 200 160" style={{ background: backdrop }} aria-hidden="true">
      <clipPath id={clip}>
        <path d={body} />
      </clipPath>
      <rect y="126" width="200" height="34" fill={glaze} opacity=".1" />
      <ellipse cx="104" cy="132" rx="52" ry="4" opacity=".1" />
      {leaves && <path d={leaves} fill="#587a52" />}
      {handle && <path d={handle} fill="none" stroke={glaze} strokeWidth="8" strokeLinecap="round" />}
      <g clipPath={`url(#${clip})`}>
        <rect width="200" height={clayFrom} fill={glaze} />
        <rect y={clayFrom} width="200" height="40" fill="#dcc3a2" />
        <path d="M30 0h40q24 70 12 160H30z" fill="#fff" opacity=".13" />
      </g>
    </svg>
  );
}
