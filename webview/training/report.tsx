import type { VNode } from 'preact';
import type { Curve, KeepRate, Sample, Setback, TaskEntry } from '../../server/protocol';
import { durationText } from '../duration';
import { post } from '../host';
import { Curves, Figures } from './course';
import { HeatMap } from './heat-map';
import { KeepRates } from './keep-rates';
import { MEASURES, scoreText } from './scores';

/** What learning one task did, to it and to the tasks before it. */
export function Report({
  tasks,
  task,
  curve,
  keepRates,
}: {
  tasks: TaskEntry[];
  task: TaskEntry;
  curve?: Curve;
  keepRates: KeepRate[];
}): VNode {
  const { name, epochs, bestEpoch, setbacks } = task;
  const index = tasks.indexOf(task);
  const rollBack = task.canRollBack && (
    <button onClick={() => post({ type: 'rollBack', task: name })}>Roll Back</button>
  );
  const worse = [...new Set(setbacks.map((setback) => setback.task))];
  return (
    <>
      <header class="title">
        <h1>
          Task {index + 1}: {name}
        </h1>
        <div class="actions">
          <button onClick={() => post({ type: 'replay', task: name })}>Inspect Replay Set</button>
          {worse.length === 0 && rollBack}
        </div>
      </header>
      <p class="quiet">
        Learned {new Date(task.learnedAt).toLocaleString()} in about {durationText(task.seconds)},
        by {task.strategy}. The weights are those of epoch {bestEpoch} of {epochs}.
      </p>
      {worse.length > 0 && (
        <div class="note setbacks" role="status">
          <div>
            {worse.map((each) => (
              <p key={each}>
                <strong>{each} got worse.</strong>{' '}
                {setbacks
                  .filter((setback) => setback.task === each)
                  .map(setbackText)
                  .join(' ')}
              </p>
            ))}
            {!task.canRollBack && (
              <p>
                {name} cannot be rolled back: that needs the weights of {tasks[index - 1]?.name},
                which are no longer kept. A rebuild learns every task again.
              </p>
            )}
          </div>
          {rollBack}
        </div>
      )}
      <Figures facts={task} />
      {task.dislikes && (
        <>
          <h2>What you will see less of</h2>
          <ul>
            {task.dislikes.map(({ kind, decided, rejected }) => (
              <li key={kind}>
                Questions {kind}.{' '}
                <span class="quiet">
                  You turned down {rejected} of {decided}.
                </span>
              </li>
            ))}
          </ul>
        </>
      )}
      <KeepRates rates={keepRates} />
      <h2>Each task, before and after</h2>
      <HeatMap tasks={tasks} chosen={task} />
      {curve && <Curves curve={curve} />}
      <h2>Sample questions</h2>
      {task.scores.toReversed().map(({ task: of, rows, samples }) => {
        const earlier = tasks[index - 1]?.scores.find((scores) => scores.task === of)?.samples;
        const before = of === name ? task.samplesBefore : earlier;
        return (
          <details key={`${name} ${of}`} open={of === name || worse.includes(of) || index < 3}>
            <summary>
              {of}{' '}
              <span class="quiet">
                {rows > 0 ? 'test rows' : 'training rows, which the model has seen'}
              </span>
            </summary>
            {samples.map((sample, at) => (
              <Comparison key={at} sample={sample} before={before ?? []} />
            ))}
          </details>
        );
      })}
    </>
  );
}

function setbackText({ measure, before, after, interval }: Setback): string {
  const [from, to, low, high] = [before, after, ...interval].map((score) =>
    scoreText(measure, score),
  );
  return `${MEASURES[measure]} went from ${from!} to ${to!}, beyond its 95% interval of ${low!} to ${high!}.`;
}

function Comparison({ sample, before }: { sample: Sample; before: Sample[] }): VNode {
  const { answer, reference, generated } = sample;
  const earlier = before.find((each) => each.answer === answer && each.reference === reference);
  const lines = {
    Answer: answer,
    Reference: reference,
    Before: earlier?.generated,
    After: generated,
  };
  return (
    <dl class="card sample">
      {Object.entries(lines).map(
        ([term, text]) =>
          text !== undefined && (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
