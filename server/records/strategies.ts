/** A strategy is a setting of the one training loop. */
export interface Strategy {
  /** Which of a task's rows are kept once it is learned. */
  keep: 'difficult' | 'random' | 'all';
  /** Whether kept rows are mixed into later tasks (Eq. 5). */
  replay: boolean;
  /** How the EWC penalty is weighted (Eq. 6-7). */
  penalty: 'similarity' | 'fixed' | 'none';
  /** The weights that a task starts from. */
  start: 'previous' | 'base';
}

const strider: Strategy = {
  keep: 'difficult',
  replay: true,
  penalty: 'similarity',
  start: 'previous',
};

/** Every strategy keeps rows, even if it never uses them, so that the next task may use another. */
export const STRATEGIES = {
  strider,
  finetune: { ...strider, replay: false, penalty: 'none' },
  random: { ...strider, keep: 'random' },
  'fixed-lambda': { ...strider, penalty: 'fixed' },
  'no-replay': { ...strider, replay: false },
  'replay-only': { ...strider, penalty: 'none' },
  multitask: { keep: 'all', replay: true, penalty: 'none', start: 'base' },
  dedicated: { ...strider, replay: false, penalty: 'none', start: 'base' },
} as const satisfies Record<string, Strategy>;

export type StrategyName = keyof typeof STRATEGIES;
export const STRATEGY_NAMES = Object.keys(STRATEGIES) as StrategyName[];
