import { Fragment, type VNode } from 'preact';
import type { InspectedRow, Piece } from '../../server/protocol';
import { FORMAT_NAMES } from '../formats';
import { SourceLink } from '../parts';

export function Row({ row }: { row: InspectedRow }): VNode {
  const { id, format, split, failure, input, target, tokens, cut, unknown } = row;
  return (
    <article class="card" aria-label={`Row ${id}`}>
      <div class="facts">
        <SourceLink file={row.file} line={row.line} />
        <span>{FORMAT_NAMES[format]}</span>
        {split && <span>{split}</span>}
        {!failure && (
          <span>
            {tokens.input} tokens in, {tokens.target} out
          </span>
        )}
        <span>{id}</span>
      </div>
      {failure ? (
        <p class="note failed">{failure}</p>
      ) : (
        <dl>
          <dt>Input</dt>
          <dd class="input">
            {input.map(({ kind, pieces }, index) => (
              <Fragment key={index}>
                <span class={`part ${kind}`} title={kind}>
                  <Pieces pieces={pieces} />
                </span>{' '}
              </Fragment>
            ))}
          </dd>
          <dt>Target</dt>
          <dd class="target">
            {target.length > 0 ? (
              <Pieces pieces={target} />
            ) : (
              <span class="quiet">no question</span>
            )}
            {row.targetTruncated && (
              <span class="quiet"> (only its first {tokens.target} tokens train)</span>
            )}
          </dd>
          {unknown.length > 0 && (
            <>
              <dt>Unseen</dt>
              <dd class="characters">{unknown.join(' ')}</dd>
            </>
          )}
          <Cut side="before" text={cut.before} />
          <Cut side="after" text={cut.after} />
        </dl>
      )}
    </article>
  );
}

function Pieces({ pieces }: { pieces: Piece[] }): VNode {
  return (
    <>
      {pieces.map(({ text, token }, index) =>
        token ? (
          <span key={index} class={`token ${token}`}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </>
  );
}

function Cut({ side, text }: { side: string; text: string }): VNode | null {
  if (!text.trim()) return null;
  return (
    <>
      <dt>Cut</dt>
      <dd>
        <details>
          <summary>
            {text.length.toLocaleString('en')} characters {side} the window
          </summary>
          <span class="quiet">{text}</span>
        </details>
      </dd>
    </>
  );
}
