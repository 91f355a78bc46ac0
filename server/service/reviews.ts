import { acceptable, matcherOf, tallyOf } from '../project/reviews/filter';
import type { Reviews } from '../project/reviews/reviews';
import * as protocol from '../protocol';
import type { Project, Reviewer } from '../protocol/requests';
import type { Parent } from './parent';
import { openProject, settled, stampOf } from './projects';
import { serveSources } from './sources';
import { WarmWorker, Worker } from './worker';

export function serveReviews(editor: Parent): void {
  serveReading(editor);
  serveDeciding(editor);
  serveSources(editor);

  const encoder = new WarmWorker();
  editor.answer(protocol.EncodeRecord, async ({ record, ...request }, job) => {
    const options = await settled(request.options);
    return encoder.ask(await stampOf(options), protocol.EncodeRecord, { options, record }, job);
  });
  editor.answer(protocol.Export, (request, { onNotice, token }) =>
    Worker.once(protocol.Export, request, { onNotice, token, gently: true }),
  );
}

function serveReading(editor: Parent): void {
  editor.answer(protocol.ReadReviews, (request) => reviewsOf(request).read(request.ids));
  editor.answer(protocol.FindReviews, async (request) => {
    const { reviews, problems } = await reviewsOf(request).list();
    const ids = reviews.filter(matcherOf(request.filter)).map(({ record }) => record.id);
    return { ids, tally: tallyOf(reviews, request.filter), problems };
  });
  editor.answer(protocol.CountReviews, async (request) =>
    tallyOf((await reviewsOf(request).list()).reviews, request.filter),
  );
}

function serveDeciding(editor: Parent): void {
  const by = ({ project, reviewer }: Project & Reviewer): Promise<string> =>
    openProject(project).nameOf(reviewer);
  const stepOf = (changed: protocol.Review[]): protocol.ReviewStep => ({
    count: changed.length,
    first: changed[0],
  });

  editor.answer(protocol.Decide, async (request) =>
    reviewsOf(request).decide(request, await by(request)),
  );
  editor.answer(protocol.WriteByHand, async (request) =>
    reviewsOf(request).write(request, await by(request)),
  );
  editor.answer(protocol.AcceptPassed, async (request) => {
    const matches = matcherOf(request.filter);
    const chosen = (review: protocol.Review): boolean => acceptable(review) && matches(review);
    return stepOf(await reviewsOf(request).acceptAll(chosen, await by(request)));
  });
  editor.answer(protocol.Undo, async (request) =>
    stepOf(await reviewsOf(request).undo(await by(request))),
  );
}

function reviewsOf({ project }: Project): Reviews {
  return openProject(project).reviews;
}
