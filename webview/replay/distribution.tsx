import type { VNode } from 'preact';
import type { ReplayListing } from '../../server/protocol';
import { figure } from '../parts';

const HEIGHT = 100;

/** The task's training rows by difficulty, with the replayed ones and one row's place marked. */
export function Distribution({ listing, at }: { listing: ReplayListing; at?: number }): VNode {
  const { bins, hardest, median, counts } = listing;
  const tallest = Math.max(...bins.map(({ rows }) => rows), 1);
  // The hardest rows are the few in the tail, and must not vanish beside thousands.
  const heightOf = (rows: number): number => rows && Math.max((HEIGHT * rows) / tallest, 3);
  const caption = `${figure(counts.all)} training rows by difficulty: the loss per token once the task was learned. The median is ${median.toFixed(2)}.`;
  const place =
    at === undefined
      ? undefined
      : Math.min((bins.length * at) / (hardest || 1), bins.length - 0.05);
  return (
    <figure class="distribution">
      <svg
        viewBox={`0 0 ${bins.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={caption}
      >
        {bins.flatMap(({ rows, replayed }, index) =>
          Object.entries({ rows, replayed }).map(([kind, count]) => (
            <rect
              key={`${kind} ${index}`}
              class={kind}
              x={index + 0.05}
              width={0.9}
              y={HEIGHT - heightOf(count)}
              height={heightOf(count)}
            />
          )),
        )}
        {place !== undefined && <line x1={place} x2={place} y1={0} y2={HEIGHT} />}
      </svg>
      <div class="ends quiet" aria-hidden>
        <span>0, easy</span>
        <span>hard, {hardest.toFixed(2)}</span>
      </div>
      <figcaption class="quiet">
        {caption} <span class="swatch" /> Replayed. The line is the current row.
      </figcaption>
    </figure>
  );
}
