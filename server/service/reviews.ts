import { isReallyWithin, pathWithin } from '../project/links';
import type { Reviews } from '../project/reviews';
import { acceptable, matcherOf, tallyOf } from '../project/reviews-filter';
import * as protocol from '../protocol';
import type { Project, Reviewer } from '../protocol/requests';
import type { Parent } from './parent';
import { openProject, settled, stampOf } from './projects';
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

function serveSources(editor: Parent): void {
  const locator = new WarmWorker();
  /** No token is passed: cancelling would kill the worker, and what it has read. */
  const locate = (
    file: protocol.SourceFile,
    reviews: protocol.Review[],
  ): Promise<protocol.PassagePlace[]> => {
    const sought = reviews.map(({ record, suggestion }) => ({
      texts: [record.passage, suggestion?.passage].filter((text) => text !== undefined),
      line: record.source?.line,
    }));
    return locator.ask('', protocol.Locate, { file, sought }, {});
  };

  editor.answer(protocol.SourceFiles, async (request) => {
    const { reviews } = await reviewsOf(request).list();
    return [...new Set(reviews.flatMap(({ record }) => record.source?.file ?? []))];
  });
  editor.answer(protocol.PlaceOf, async (request) => {
    if (!(await isReallyWithin(request.project, request.file.path))) return { state: 'gone' };
    const [place] = await locate(request.file, await reviewsOf(request).read([request.id]));
    return place ?? { state: 'gone' };
  });
  editor.answer(protocol.MarksIn, async ({ project, file }) => {
    const name = pathWithin(project, file.path);
    if (name === undefined) return [];
    const byPassage = new Map<string, protocol.Review[]>();
    for (const review of (await reviewsOf({ project }).list()).reviews) {
      const { source, passage } = review.record;
      if (review.status === 'rejected' || !passage || source?.file !== name) continue;
      byPassage.set(passage, [...(byPassage.get(passage) ?? []), review]);
    }
    if (byPassage.size === 0) return [];
    const groups = [...byPassage.values()];
    const places = await locate(
      file,
      groups.map(([first]) => first!),
    );
    const marks = new Map<number | undefined, protocol.PassageMark>();
    for (const [at, { state, line, start, end }] of places.entries()) {
      if (state === 'gone') continue;
      const mark = marks.get(start ?? line) ?? { state, line, start, end, questions: [] };
      marks.set(start ?? line, mark);
      if (state === 'changed') mark.state = state;
      for (const { status, record } of groups[at]!) {
        mark.questions.push({ id: record.id, question: record.question, status });
      }
    }
    return [...marks.values()];
  });
}

function reviewsOf({ project }: Project): Reviews {
  return openProject(project).reviews;
}
