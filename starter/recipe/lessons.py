"""Turns the sources into lessons: (prompt's name, input, target), or (name, input, good targets, faulty ones)."""

import random
import re

import prompts
from faults import answers_by_passage, miswritten, rivals, with_false_premise
from sources import fingerprint, sentence_at, window


def of_written(item, rng, shares):
    """`shares` holds the chance of a lesson for each prompt."""
    kind = item["format"]
    topic = item["topic"] if rng.random() < 0.9 else None
    if kind == "none":
        if rng.random() < shares["draft"]:
            yield (
                "draft",
                prompts.draft(rng.choice(list(prompts.KINDS)), item["passage"], topic),
                prompts.NOTHING,
            )
        return
    question, answer, focus = item["question"], item["answer"], item["focus"]
    wrong = rng.sample(item["distractors"], len(item["distractors"]))

    def passage(most):
        return window(
            item["passage"], f"{focus} {question} {answer}", rng.randint(30, most), rng, topic
        )

    if rng.random() < shares["draft"]:
        source = prompts.draft(kind, passage(90), topic, focus if rng.random() < 0.3 else None)
        yield "draft", source, f"{question} Answer: {answer}"
    if rng.random() < shares["ask"]:
        shown = wrong if rng.random() < 0.3 else ()
        yield (
            "ask",
            prompts.ask(
                answer, passage(70), shown, item["topic"], focus if rng.random() < 0.6 else None
            ),
            question,
        )
    if wrong and rng.random() < shares["options"]:
        yield "options", prompts.options(question, answer, passage(60)), " | ".join(wrong)
    if rng.random() < shares["read"] * (3 if kind == "boolean" else 1):
        yield "read", prompts.read(question, passage(70)), answer
    if rng.random() < shares["judge"]:
        is_right = rng.random() < 0.55
        given = answer if is_right else wrong[0] if wrong else "no" if answer == "yes" else "yes"
        yield (
            "judge",
            prompts.judge(question, given, passage(70), topic),
            "good" if is_right else "wrong",
        )
    if wrong and rng.random() < shares["judge_option"]:
        yield "judge_option", prompts.judge_option(question, answer, wrong[0], passage(50)), "yes"


def of_label(row, rng):
    question, answer, verdict = row["question"], row["answer"], row["verdict"]
    topic = row["topic"] if rng.random() < 0.9 else None
    passage = window(row["passage"], f"{question} {answer}", 70, rng)
    if "distractor" in row:
        return (
            "judge_option",
            prompts.judge_option(question, answer, row["distractor"], passage),
            verdict,
        )
    return "judge", prompts.judge(question, answer, passage, topic), verdict


def of_public(sources, rng, count):
    """People's questions keep `ask` and `read` general, and show the judge answers to a neighbouring question."""
    answers = answers_by_passage(sources.squad)
    for row in rng.sample(sources.squad, count):
        question, answer = row["question"].strip(), row["answer"]
        focus = sentence_at(row["passage"], row["answerStart"])
        passage = window(row["passage"], f"{focus} {question}", rng.randint(40, 100), rng)
        others = rivals(answer, answers[row["passage"]], passage)
        draw = rng.random()
        if draw < 0.35:
            yield (
                "ask",
                prompts.ask(answer, passage, focus=focus if rng.random() < 0.8 else None),
                question,
            )
        elif draw < 0.55:
            yield "read", prompts.read(question, passage), answer
        elif draw < 0.82 and others:
            yield "judge", prompts.judge(question, rng.choice(others), passage), "wrong"
        else:
            yield "judge", prompts.judge(question, answer, passage), "good"
    for row in rng.sample(sources.tales, count // 5):
        passage = window(row["passage"], f"{row['question']} {row['answer']}", 90, rng)
        yield "ask", prompts.ask(row["answer"], passage), row["question"]


def is_held_back(item):
    """The first round leaves a fifth of the passages unseen, for drafts that are labelled before the second."""
    return int(fingerprint(item["passage"]), 16) % 5 == 0


def first_round(sources):
    rng = random.Random(1)
    shares = {
        "draft": 0.9,
        "ask": 0.06,
        "options": 0.4,
        "read": 0.03,
        "judge": 0.1,
        "judge_option": 0.03,
    }
    lessons = [
        lesson
        for item in sources.written
        if not is_held_back(item)
        for lesson in of_written(item, rng, shares)
    ]
    # Most of the pilot's drafts are plainly bad, and teach the judge little.
    kept = [
        row
        for row in sources.labels
        if row["verdict"] not in ("wrong", "broken") or rng.random() < 0.4
    ]
    lessons += [of_label(row, rng) for row in kept]
    lessons += of_public(sources, rng, 700)
    rng.shuffle(lessons)
    return lessons


def of_own_drafts(row, rng, judged):
    """A passage's labelled drafts, and questions written to mend them. `judged` is the share that teach the judge."""
    kind, passage, topic, drafts, mended = (
        row[key] for key in ("format", "passage", "topic", "drafts", "mended")
    )

    def texts(*verdicts):
        return [
            f"{question} Answer: {answer}"
            for question, answer, verdict in drafts
            if verdict in verdicts
        ]

    def judge(question, answer, verdict):
        return (
            "judge",
            prompts.judge(question, answer, passage, topic if rng.random() < 0.9 else None),
            verdict,
        )

    good = [f"{question} Answer: {answer}" for question, answer in mended] + texts("good")[:1]
    source = prompts.draft(kind, passage, topic)
    yield (
        ("draft", source, good, texts("wrong", "broken")[:2])
        if good
        else ("draft", source, prompts.NOTHING)
    )
    for question, answer, verdict in drafts:
        if rng.random() < judged * (0.7 if verdict == "broken" else 1):
            yield judge(question, answer, verdict)
    for question, answer in mended:
        if rng.random() < 0.12:
            yield judge(question, answer, "good")
        if kind == "boolean" and rng.random() < 0.12:
            yield judge(question, "no" if answer == "yes" else "yes", "wrong")
        if rng.random() < (0.15 if kind == "boolean" else 0.03):
            yield "read", prompts.read(question, passage), answer


def of_own_options(row):
    """Each labelled option can teach the judge."""
    for option, verdict in row["options"].items():
        source = prompts.judge_option(row["question"], row["answer"], option, row["passage"])
        yield "judge_option", source, verdict


def of_mended_options(row):
    """The product stops each beam after its first option, so each is taught as a first."""

    def firsts(verdict):
        return [f"{text} |" for text, given in row["options"].items() if given == verdict]

    good = [f"{text} |" for text in row["mended"]] + firsts("yes")
    source = prompts.options(row["question"], row["answer"], row["passage"])
    return "options", source, good[:4], firsts("no")[:4]


def second_round(sources, left):
    rng = random.Random(2)
    options = [one for row in sources.own_labels("options-1.jsonl") for one in of_own_options(row)]
    rng.shuffle(options)
    rows = sources.own_labels("drafts-1.jsonl")
    lessons = [lesson for row in rows for lesson in of_own_drafts(row, rng, 0.45)]
    shares = {"draft": 0.08, "ask": 0.6, "options": 0.4, "read": 0.3, "judge": 0.1}
    lessons += options[::2] + [one for one in left if rng.random() < shares.get(one[0], 0)]
    rng.shuffle(lessons)
    return lessons


def third_round(sources, left):
    rng = random.Random(3)
    rows = sources.own_labels("drafts-2.jsonl")
    lessons = [lesson for row in rows for lesson in of_own_drafts(row, rng, 0.65)]
    for row in sources.own_labels("options-2.jsonl"):
        lessons.append(of_mended_options(row))
        lessons += [one for one in of_own_options(row) if rng.random() < 0.1]
    shares = {"draft": 0.03, "ask": 0.8, "read": 0.3, "judge": 0.1}
    lessons += [one for one in left if rng.random() < shares.get(one[0], 0)]
    rng.shuffle(lessons)
    return lessons


def of_public_faults(sources, rng, count):
    """People's questions on long passages: as they are, with a neighbour's answer, and with a false premise."""
    answers = answers_by_passage(sources.squad)
    for row in rng.sample(sources.squad, count):
        question, answer = row["question"].strip(), row["answer"]
        focus = sentence_at(row["passage"], row["answerStart"])
        passage = window(row["passage"], f"{focus} {question}", rng.randint(60, 150), rng)
        others = rivals(answer, answers[row["passage"]], passage)
        false = with_false_premise(question, answer, passage, rng)
        draw = rng.random()
        if draw < 0.35 and false:
            yield "judge", prompts.judge(false, answer, passage), "wrong"
        elif draw > 0.8 and others:
            yield "judge", prompts.judge(question, rng.choice(others), passage), "wrong"
        else:
            yield "judge", prompts.judge(question, answer, passage), "good"


def of_close_questions(row, rng):
    """Questions in the passage's own words. Those that ask for a figure all teach `ask`."""
    yield from of_own_drafts(row, rng, 0)
    passage, topic = row["passage"], row["topic"]
    for question, answer in row["mended"]:
        if row["format"] == "extractive" and (re.search(r"\d", answer) or rng.random() < 0.2):
            yield "ask", prompts.ask(answer, passage, topic=topic), question
        slip = miswritten(question, passage, rng)
        if slip and rng.random() < 0.12:
            yield "judge", prompts.judge(slip, answer, passage, topic), "broken"


def fourth_round(sources, taught):
    """Mostly for the two judges, from the labels that are not `taught` yet."""
    rng = random.Random(4)

    def new(lessons, count):
        fresh = [one for one in lessons if one[0].startswith("judge") and one[1] not in taught]
        return rng.sample(fresh, min(count, len(fresh)))

    lessons = [
        one for row in sources.own_labels("drafts-3.jsonl") for one in of_close_questions(row, rng)
    ]
    for name, count in (("drafts-1.jsonl", 900), ("drafts-2.jsonl", 1100)):
        rows = sources.own_labels(name)
        lessons += new((one for row in rows for one in of_own_drafts(row, rng, 1)), count)
    options = sources.own_labels("options-2.jsonl")
    lessons += new((one for row in options for one in of_own_options(row)), 1400)
    lessons += map(of_mended_options, rng.sample(options, 200))
    lessons += of_public_faults(sources, rng, 800)
    lessons += of_public(sources, rng, 200)
    rng.shuffle(lessons)
    return lessons


def fifth_round(sources, fourth):
    """`ask` as a multi-choice dataset has it: a long passage, its options, and no Topic or Focus."""
    rng, lessons = random.Random(5), []
    rows = [
        row
        for row in sources.tales
        if len(row["answer"].split()) <= 7 and len(row["question"].split()) <= 11
    ]
    for at in rng.sample(range(3, len(rows)), 480):
        row = rows[at]
        answer, *wrong = (one["answer"] for one in reversed(rows[at - 3 : at + 1]))
        if rng.random() < 0.6:
            answer, *wrong = (text[0].upper() + text[1:] for text in (answer, *wrong))
        passage = window(row["passage"], f"{row['question']} {answer}", 150, rng)
        lessons.append(("ask", prompts.ask(answer, passage, wrong), row["question"]))
    lessons += rng.sample(fourth, 400)
    rng.shuffle(lessons)
    return lessons


def rounds(sources, first_size):
    """Later rounds learn from labels of the model's own output, and lessons that the first left."""
    first = first_round(sources)
    second = second_round(sources, first[first_size::2])
    third = third_round(sources, first[first_size + 1 :: 2])
    yield "first", first[:first_size]
    yield "second", second
    yield "third", third
    fourth = fourth_round(sources, {lesson[1] for lesson in second + third})
    yield "fourth", fourth
    yield "fifth", fifth_round(sources, fourth)
