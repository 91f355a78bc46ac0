let audience: 'terminal' | 'editor' = 'terminal';

/** For a process whose messages the editor shows. */
export function speakToEditor(): void {
  audience = 'editor';
}

/** A remedy as its reader can follow it: by a flag, or by a command or a setting. */
export function advice(words: Record<typeof audience, string>): string {
  return words[audience];
}
