"""Writes test/references/similarity.json: Eq. 7 as scikit-learn computes it.

Run it with scikit-learn installed, then `npm run format`.
"""

import json
from itertools import combinations
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

ROOT = Path(__file__).resolve().parents[2]

BRIDGE = "The harbour bridge opened in 1931. It's 420 m long, and the toll was 2.50."
TASKS = {
    "bridge": [
        (BRIDGE, "1931", "When did the bridge open?"),
        (BRIDGE, "420 m", "How long is the BRIDGE?"),
    ],
    "café": [
        ("Zoë's café by the harbour opened in 1931.", "Zoë", "Whose CAFÉ is it?"),
        ("The cafe\u0301 in İzmir sells 10½ kg a day.", "no", "is the toll_road long"),
    ],
    "scripts": [
        (
            "Мост открыт в 1931 году. 港の橋 は 420 m。",
            "МОСТ",
            "Was the café on the bridge?",
        ),
        (
            "ΟΔΟΣ και οδος, पुल लंबा है, ١٩٣١, 𠀀 𠀀𠀁.",
            "Izmir",
            "Which toll road sells 10 kg?",
        ),
    ],
}


def document(rows):
    passages = dict.fromkeys(passage for passage, _, _ in rows)
    return " ".join([*passages, *(text for row in rows for text in row[1:])])


def cosine(first, second, stop_words):
    documents = [document(TASKS[first]), document(TASKS[second])]
    vectors = TfidfVectorizer(stop_words=stop_words).fit_transform(documents)
    return float((vectors @ vectors.T)[0, 1])


def main():
    source = (ROOT / "server/language/stop-words.ts").read_text(encoding="utf-8")
    stop_words = source.split("`")[1].split()
    pairs = [
        {
            "task": first,
            "kept": second,
            "withStopWords": cosine(first, second, None),
            "withoutStopWords": cosine(first, second, stop_words),
        }
        for first, second in combinations(TASKS, 2)
    ]
    text = json.dumps({"tasks": TASKS, "pairs": pairs}, ensure_ascii=False, indent=2)
    (ROOT / "test/references/similarity.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
