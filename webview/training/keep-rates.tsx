import type { VNode } from 'preact';
import type { KeepRate } from '../../server/protocol';
import { figure } from '../parts';

/** With fewer judged questions than this, a rate's 95% interval is over 35 points wide. */
const FEW = 30;

/** Whether learning helped, by the author's own decisions. */
export function KeepRates({ rates }: { rates: KeepRate[] }): VNode | null {
  if (rates.length === 0) return null;
  return (
    <section class="keep-rates">
      <h2>Did it help? Questions that you kept</h2>
      <div class="scroller" tabIndex={0}>
        <table class="heat" aria-label="The keep rate of each writer">
          <thead>
            <tr>
              {['Writer', 'Keep rate', 'Kept unedited', 'Edited', 'Rejected', 'Not judged'].map(
                (name) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rates.map(({ writer = 'Not recorded', rate, kept, edited, rejected, unjudged }) => (
              <tr key={writer}>
                <th scope="row">{writer}</th>
                <td>
                  {rate === undefined ? '–' : `${Math.round(100 * rate)}%`}
                  {rate !== undefined && kept + edited + rejected < FEW && (
                    <div class="quiet">few judged</div>
                  )}
                </td>
                {[kept, edited, rejected, unjudged].map((count, at) => (
                  <td key={at}>{figure(count)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="quiet">
        Each learned task gives the local model a new row, once it has written a question. Questions
        that were accepted in bulk count as not judged.
      </p>
    </section>
  );
}
