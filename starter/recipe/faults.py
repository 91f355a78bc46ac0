"""Spoils good questions in the ways that a model does, to show the judge."""

import re

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*")
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
DISAGREEING = {"is": "are", "are": "is", "was": "were", "were": "was", "does": "do", "do": "does"}


def answers_by_passage(rows):
    answers = {}
    for row in rows:
        answers.setdefault(row["passage"], []).append(row["answer"])
    return answers


def rivals(answer, answers, passage):
    return [one for one in answers if one in passage and answer not in one and one not in answer]


def with_false_premise(question, answer, passage, rng):
    """One of its names or years gives way to another from the passage. None, if there is none."""
    swaps = [
        (own, other)
        for pattern in (NAME, YEAR)
        for own in pattern.findall(question)
        for other in pattern.findall(passage)
        if own in passage
        and not set(other.split()) & set(re.findall(r"\w+", f"{question} {answer}"))
    ]
    return question.replace(*rng.choice(swaps), 1) if swaps else None


def miswritten(question, passage, rng):
    """A verb keeps the passage's ending after "did" or "does", or the auxiliary is wrong or missing."""
    words, known = question.removesuffix("?").split(), set(re.findall(r"\w+", passage))
    slips = []
    for at, word in enumerate(words):
        before = {one.lower() for one in words[:at]}
        endings = ("ed", "d") if "did" in before else ("s",) if "does" in before else ()
        changes = [word + end for end in endings if len(word) > 3 and word + end in known] * 3
        if at < 4 and word.lower() in DISAGREEING:
            other = DISAGREEING[word.lower()]
            changes += [other, ""] if at else [other.capitalize()]
        slips += [[*words[:at], change, *words[at + 1 :]] for change in changes]
    return " ".join(filter(None, rng.choice(slips))) + "?" if slips else None
