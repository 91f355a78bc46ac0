import { render } from 'preact';
import { Inspector } from './inspector/inspector';
import type { PageName } from './messages';
import { Replay } from './replay/replay';
import { ReviewList } from './review/review-list';
import { Training } from './training/training';

const PAGES = { review: ReviewList, inspector: Inspector, training: Training, replay: Replay };
const Page = PAGES[document.body.dataset.page as PageName];

render(<Page />, document.body);
