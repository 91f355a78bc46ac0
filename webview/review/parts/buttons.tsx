import type { ComponentChildren, VNode } from 'preact';
import type { Command, Commands } from '../commands';

export function CommandButton(props: {
  command: Command;
  class?: string;
  pressed?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { key, label, help, run } = props.command;
  return (
    <button
      class={props.class}
      title={help}
      aria-keyshortcuts={keyName(key)}
      aria-pressed={props.pressed}
      disabled={!run}
      onClick={run}
    >
      {props.children ?? label} <kbd aria-hidden="true">{keyName(key)}</kbd>
    </button>
  );
}

export function Help({ commands }: { commands: Commands }): VNode {
  const keys = [
    ...Object.values(commands).map(({ key, help }) => [keyName(key), help]),
    ['1–9', "Take another of the model's wordings"],
    ['J K', 'Next and previous, as do the arrows'],
    ['Esc', 'Leave a form, a selection or this help'],
  ];
  return (
    <section class="help" aria-label="Keys" tabIndex={0}>
      <dl>
        {keys.map(([key, help]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{help}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function keyName(key: string): string {
  if (/^[A-Z]$/.test(key)) return `Shift+${key}`;
  return key.length === 1 ? key.toUpperCase() : key;
}
