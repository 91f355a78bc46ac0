"""Reads what the starter learns from, and cuts passages down to the sentences that a lesson needs."""

import csv
import gzip
import hashlib
import json
import re
from pathlib import Path

SENTENCE_END = re.compile(r"(?:(?<=[a-z0-9)%]{2}[.!?])|(?<=[.!?][\"”)]))\s+(?=[A-Z\"“])")


def records(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def fingerprint(passage):
    return hashlib.sha256(passage.encode()).hexdigest()[:12]


def tales(folder):
    """FairytaleQA's training questions that rest on one section."""
    rows = []
    for path in sorted((folder / "questions/train").glob("*.csv")):
        story = folder / "section-stories/train" / path.name.replace("-questions", "-story")
        with open(story, encoding="utf-8") as text, open(path, encoding="utf-8") as questions:
            sections = {
                row["section"]: " ".join(row["text"].split()) for row in csv.DictReader(text)
            }
            for row in csv.DictReader(questions):
                if row.get("cor_section") in sections and row.get("answer1"):
                    passage, answer = sections[row["cor_section"]], row["answer1"].rstrip(".")
                    rows.append({"passage": passage, "question": row["question"], "answer": answer})
    return rows


class Sources:
    def __init__(self, shared: Path):
        self.written = records(shared / "starter/written.jsonl.gz")
        self.labels = records(shared / "starter/labels.jsonl.gz")
        self.squad = records(shared / "data/open/squad.jsonl.gz")
        self.tales = tales(shared / "data/fairytaleqa")

    def own_labels(self, name):
        """A file of labels/ names each passage by its fingerprint, and gives the range that the model saw."""
        known = {fingerprint(row["passage"]): row for row in self.written + self.labels}
        with open(Path(__file__).parent / "labels" / name, encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        for row in rows:
            whole = known[row["passage"]]
            row.update(
                whole=whole["passage"],
                passage=whole["passage"][slice(*row["range"])],
                topic=whole["topic"],
            )
        return rows


def stems(text):
    return {word[:5] for word in re.findall(r"\w{4,}|\d+", text.lower())}


def window(passage, about, words, rng, topic=None):
    """Whole sentences, about `words` long, that hold every word of `about` that the passage has and the topic lacks.

    Short lessons train in half the time of whole paragraphs.
    """
    sentences = SENTENCE_END.split(passage)
    wanted = (stems(about) - stems(topic or "")) & stems(passage)
    found = [stems(sentence) & wanted for sentence in sentences]
    lengths = [len(sentence.split()) for sentence in sentences]
    spans = [
        (start, end)
        for start in range(len(sentences))
        for end in range(start + 1, len(sentences) + 1)
    ]
    covering = [(start, end) for start, end in spans if set().union(*found[start:end]) == wanted]
    start, end = min(covering, key=lambda span: sum(lengths[span[0] : span[1]]))
    for _ in sentences:
        wider = (
            (max(start - 1, 0), end)
            if rng.random() < 0.6
            else (start, min(end + 1, len(sentences)))
        )
        if sum(lengths[wider[0] : wider[1]]) <= words:
            start, end = wider
    return " ".join(sentences[start:end])


def sentence_at(passage, offset):
    return SENTENCE_END.split(passage)[len(SENTENCE_END.findall(passage[: offset + 1]))]
