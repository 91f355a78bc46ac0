import { render } from 'preact';
import { Inspector } from './inspector/inspector';
import type { PageName } from './messages';
import { Replay } from './replay/replay';
import { Reviewing } from './review/review';
import { Training } from './training/training';

const PAGES = { review: Reviewing, inspector: Inspector, training: Training, replay: Replay };
const Page = PAGES[document.body.dataset.page as PageName];

render(<Page />, document.body);
