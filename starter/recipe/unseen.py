"""Prints input for drafts.ts as JSON Lines: the passages to draft on after a round, or questions that want options."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

from lessons import is_held_back
from sources import Sources, fingerprint, window


def distinct(rows):
    return list(
        {
            row["passage"]: {"passage": row["passage"], "topic": row["topic"]} for row in rows
        }.values()
    )


def after_first(sources):
    return distinct([item for item in sources.written if is_held_back(item)] + sources.labels)


def after_second(sources):
    """Two other fifths of the passages, with fewer of the textbooks, which are the easiest to ask about."""
    fifths = {
        item["passage"]: int(fingerprint(item["passage"]), 16) % 5 for item in sources.written
    }
    most = {
        item["source"]: 1 if item["source"].startswith("openstax") else 2
        for item in sources.written
    }
    return distinct(
        item for item in sources.written if 1 <= fifths[item["passage"]] <= most[item["source"]]
    )


def questions(sources):
    """`document` holds the passages under the same title, where the answer's siblings are looked for."""
    rng, documents = random.Random(1), defaultdict(dict)

    def title(item):
        return item["source"], item["topic"].partition(":")[0]

    for item in sources.written:
        documents[title(item)][item["passage"]] = None
    return [
        {
            "question": item["question"],
            "answer": item["answer"],
            "passage": window(
                item["passage"], f"{item['focus']} {item['question']} {item['answer']}", 60, rng
            ),
            "whole": item["passage"],
            "document": "\n".join(documents[title(item)]),
        }
        for item in sources.written
        if is_held_back(item) and item["format"] == "extractive"
    ]


def mended(sources):
    return [
        {
            "question": question,
            "answer": answer,
            "passage": row["passage"],
            "whole": row["whole"],
            "document": "",
        }
        for row in sources.own_labels("drafts-1.jsonl")
        for question, answer in row["mended"]
        if row["format"] == "extractive"
    ]


def main():
    parts = {
        "after-first": after_first,
        "after-second": after_second,
        "questions": questions,
        "mended": mended,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=parts)
    parser.add_argument(
        "--sources", type=Path, required=True, help="the folder that holds starter/ and data/"
    )
    options = parser.parse_args()
    rows = parts[options.what](Sources(options.sources))
    random.Random(1).shuffle(rows)
    for row in rows:
        print(json.dumps(row))


if __name__ == "__main__":
    main()
