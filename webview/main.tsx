import { render } from 'preact';
import { Inspector } from './inspector/inspector';
import { ReviewList } from './review/review-list';

render(document.body.dataset.page === 'review' ? <ReviewList /> : <Inspector />, document.body);
