import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TaskEntry } from '../../server/protocol';
import { post } from '../host';
import { figure } from '../parts';
import { changeOf, type Measure, MEASURES, scoreText } from './scores';

/** A change by this share of the score has the deepest colour. */
const FULL_CHANGE = 0.3;

/** Every task, down the side, scored after every task, along the top. */
export function HeatMap({ tasks, chosen }: { tasks: TaskEntry[]; chosen: TaskEntry }): VNode {
  const [wanted, setMeasure] = useState<Measure>('loss');
  const scored = (measure: Measure): boolean =>
    tasks.some(({ scores }) => scores.some((each) => each[measure] !== undefined));
  const measures = (Object.keys(MEASURES) as Measure[]).filter(scored);
  const measure = measures.includes(wanted) ? wanted : 'loss';
  if (measures.length === 0) {
    return (
      <p class="quiet">
        There are no scores, as no task has test rows. Those come from datasets, and from questions
        that you wrote or edited: the model's own are never its references.
      </p>
    );
  }
  return (
    <>
      <nav aria-label="Measure" hidden={measures.length === 1}>
        {measures.map((each) => (
          <button
            key={each}
            class="filter"
            aria-pressed={each === measure}
            onClick={() => setMeasure(each)}
          >
            {MEASURES[each]}
          </button>
        ))}
      </nav>
      <div class="scroller">
        <table class="heat" aria-label={`${MEASURES[measure]} of each task at each stage`}>
          <thead>
            <tr>
              <th scope="col">Task</th>
              {measure === 'loss' && <th scope="col">Before it</th>}
              {tasks.map(({ name }) => (
                <th key={name} scope="col" class={name === chosen.name ? 'chosen' : undefined}>
                  <button
                    class="link"
                    aria-current={name === chosen.name}
                    onClick={() => post({ type: 'choose', task: name })}
                  >
                    After {name}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tasks.map((task) => (
              <tr key={task.name}>
                <th scope="row">
                  {task.name}
                  <div class="quiet">{figure(task.rows.test)} test rows</div>
                </th>
                {measure === 'loss' && <td>{task.testLossBefore?.toFixed(2) ?? '–'}</td>}
                {tasks.map((stage) => (
                  <Cell key={stage.name} task={task} stage={stage} measure={measure} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="quiet">
        {measure === 'loss' ? 'Lower' : 'Higher'} is better. <span class="key better">Better</span>{' '}
        and <span class="key worse">worse</span> than when the task was learned
        {measure === 'loss' && ', or for a new task than before it'}.
      </p>
    </>
  );
}

function Cell({
  task,
  stage,
  measure,
}: {
  task: TaskEntry;
  stage: TaskEntry;
  measure: Measure;
}): VNode {
  const [then, now] = [task, stage].map(({ scores }) =>
    scores.find((each) => each.task === task.name),
  );
  const score = now?.[measure];
  if (score === undefined) return <td>{now && '–'}</td>;
  const before = measure === 'loss' ? task.testLossBefore : undefined;
  const reference = stage === task ? before : then?.[measure];
  const change = reference === undefined ? 0 : changeOf(measure, reference, score);
  const size = scoreText(measure, Math.abs(change));
  const worse = change > 0 === (measure === 'loss');
  const depth = Math.min(Math.abs(change) / (FULL_CHANGE * (reference ?? 1)) || 0, 1);
  const interval = measure === 'bleu4' ? undefined : now!.intervals?.[measure];
  const setback = stage.setbacks.some(
    (each) => each.task === task.name && each.measure === measure,
  );
  return (
    <td
      class={`${worse ? 'worse' : 'better'}${setback ? ' setback' : ''}`}
      style={{ '--depth': depth }}
      title={
        interval && `95% interval: ${interval.map((end) => scoreText(measure, end)).join(' to ')}`
      }
    >
      <span class="count">{scoreText(measure, score)}</span>
      {reference !== undefined && (
        <div class="change">
          {Number(size) === 0 ? '±' : change < 0 ? '−' : '+'}
          {size}
          {setback && ' got worse'}
        </div>
      )}
    </td>
  );
}
