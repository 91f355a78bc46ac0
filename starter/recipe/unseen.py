"""Prints what the first round has not seen, as JSON Lines for drafts.ts: passages, or questions that want options."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

from lessons import is_held_back
from sources import Sources, window


def passages(sources):
    rows = [item for item in sources.written if is_held_back(item)] + sources.labels
    return list({row["passage"]: {"passage": row["passage"], "topic": row["topic"]} for row in rows}.values())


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
            "passage": window(item["passage"], f"{item['focus']} {item['question']} {item['answer']}", 60, rng),
            "whole": item["passage"],
            "document": "\n".join(documents[title(item)]),
        }
        for item in sources.written
        if is_held_back(item) and item["format"] == "extractive"
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("passages", "questions"))
    parser.add_argument("--sources", type=Path, required=True, help="the folder that holds starter/ and data/")
    options = parser.parse_args()
    rows = {"passages": passages, "questions": questions}[options.what](Sources(options.sources))
    random.Random(1).shuffle(rows)
    for row in rows:
        print(json.dumps(row))


if __name__ == "__main__":
    main()
