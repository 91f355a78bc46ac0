let audience: 'terminal' | 'editor' = 'terminal';

/** Says who reads this process's messages. */
export function speakTo(reader: typeof audience): void {
  audience = reader;
}

/** A remedy as its reader can follow it: by a flag, or by a command or a setting. */
export function advice(words: Record<typeof audience, string>): string {
  return words[audience];
}
