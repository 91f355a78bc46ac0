"""Writes test/references/tokenizer.json: awkward texts as transformers tokenizes them.

Run it with transformers installed, then `npm run format`.
"""

import json
from pathlib import Path

from transformers import AutoTokenizer

TEXTS = [
    "Answer: 1931 Passage: The harbour bridge opened in 1931.",
    "  spaces,\ttabs\r\nand\u00a0odd\u200bgaps\u000bhere  ",
    "it 's spaced , isn't it ?",
    "Dvořák, São Tomé and cafe\u0301",
    "ﬁve ½ m² ＡＢＣ … “quoted” — 3.14%",
    "{x} < y^2 ~ 北京大学 😀 Мост",
    "The ____ is a blank.....",
    "",
]


def main():
    tokenizer = AutoTokenizer.from_pretrained("google/flan-t5-small")
    rows = []
    for text in TEXTS:
        ids = tokenizer.encode(text, add_special_tokens=False)
        decoded = tokenizer.decode(ids, skip_special_tokens=True)
        rows.append({"text": text, "ids": ids, "decoded": decoded})
    path = Path(__file__).resolve().parents[2] / "test/references/tokenizer.json"
    path.write_text(json.dumps(rows, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
