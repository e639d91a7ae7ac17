/** The element that holds the HUD. Its shadow root is closed, and pages are read without it. */
export const HUD_TAG = 'hover-hud';

/** The global, in the HUD's own JavaScript world, that takes a `HudView`. */
export const HUD_DRAW = 'drawHoverHud';

/** All that the HUD shows at one moment. */
export interface HudView {
  /** What the agent is doing. */
  activity?: string;
  /** One for each plugin that has set a state. */
  states: { owner: string; action?: string; badge?: string; badgeColor?: string; groupState?: string }[];
  thoughts: { id: number; owner: string; text: string }[];
  /** While a screenshot is taken. */
  hidden: boolean;
}
