import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Run } from '../../server/protocol';
import { durationText } from '../duration';
import { post } from '../host';
import { figure, Notes } from '../parts';
import { Curves, Figures } from './course';

/** A run that has been silent for this many seconds may have lost its machine. */
const LONG_SILENCE = 300;

interface Props {
  name: string;
  /** Absent while this window's own job is starting or ending. */
  run?: Run;
  own: boolean;
  stopping?: boolean;
}

export function Live({ name, run, own, stopping }: Props): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 10_000);
    return () => clearInterval(timer);
  }, []);

  const { start, progress, secondsLeft, tasks, warnings = [], heardAt = now } = run ?? {};
  const silence = (now - heardAt) / 1000;
  const place =
    tasks && start && `Task ${tasks.indexOf(start.task) + 1} of ${tasks.length}, ${start.task}. `;
  const count =
    progress &&
    progress.unit !== 'bytes' &&
    `: ${figure(progress.done)} of ${figure(progress.total)} ${progress.unit}`;
  return (
    <>
      <header class="title">
        <h1>
          {tasks ? 'Rebuilding on' : 'Training'} {name}
        </h1>
        {own && !stopping && <button onClick={() => post({ type: 'cancel' })}>Cancel</button>}
        {stopping && <span role="status">Stopping after this step, with a checkpoint…</span>}
      </header>
      <progress
        aria-label="Progress of this stage"
        {...(progress && { value: progress.done, max: progress.total })}
      />
      <p class="activity">
        {place}
        {progress?.activity ?? 'Getting ready'}
        {count}.{secondsLeft ? ` Up to ${durationText(secondsLeft)} left for this task.` : ''}
      </p>
      {start?.resumed && <p class="quiet">Resumed after step {figure(start.resumed.step)}.</p>}
      {run && !own && (
        <p class="quiet">
          This run is process {run.pid} on {run.host}. To cancel it, stop it there.
          {silence > LONG_SILENCE && ` It has said nothing for ${durationText(silence)}.`}
        </p>
      )}
      <Notes notes={warnings.map((text) => ({ text }))} />
      {start && <Figures facts={start} />}
      {run && <Curves curve={run.curve} />}
    </>
  );
}
