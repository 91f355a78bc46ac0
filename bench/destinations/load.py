"""Loads an export with the library that it is meant for, and prints what that holds as JSON."""

import contextlib
import html
import json
import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

os.environ.update(
    RAGAS_DO_NOT_TRACK="true",
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_DISABLE_DOTENV="1",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
)


def ragas(path):
    from ragas import EvaluationDataset
    from ragas.testset import Testset

    samples = EvaluationDataset.from_jsonl(path).to_list()
    assert Testset.from_jsonl(path).to_evaluation_dataset().to_list() == samples
    return samples


def deepeval(path):
    from deepeval.dataset import EvaluationDataset

    dataset = EvaluationDataset()
    dataset.add_goldens_from_json_file(path)
    return [golden.model_dump(exclude_none=True) for golden in dataset.goldens]


def anki(path):
    """Imports twice, as an author does after each export."""
    from anki.collection import Collection, ImportCsvRequest

    collection = Collection("collection.anki2")
    for _ in range(2):
        metadata = collection.get_csv_metadata(path=path, delimiter=None)
        collection.import_csv(ImportCsvRequest(path=path, metadata=metadata))
    cards = [collection.get_card(card) for card in sorted(collection.find_cards(""))]
    notes = [
        {
            "guid": card.note().guid,
            "front": shown(card.render_output().question_text),
            "back": shown(card.note()["Back"]),
            "sounds": len(card.question_av_tags() + card.answer_av_tags()),
            "tags": card.note().tags,
            "deck": collection.decks.name(card.did),
        }
        for card in cards
    ]
    collection.close()
    return notes


def shown(markup):
    """The words that a browser shows, with single spaces between them."""
    spaced = re.sub(r"<(br|/p|blockquote)[^>]*>", " ", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def datasets(path):
    from datasets import disable_progress_bars, load_dataset

    disable_progress_bars()
    if Path(path).is_dir():
        splits = load_dataset(path, cache_dir="cache")
    else:
        field = "data" if path.endswith("squad.json") else None
        splits = load_dataset("json", data_files=path, field=field, cache_dir="cache")
    return [row for split in splits.values() for row in split.to_list()]


def text2qti(path):
    from text2qti.config import Config
    from text2qti.qti import QTI
    from text2qti.quiz import Quiz

    QTI(Quiz(Path(path).read_text("utf-8"), config=Config())).save("peer.zip")
    return qti("peer.zip")


def qti(path):
    """Each element of a package, reached through its manifest, with identifiers numbered."""
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        resources = manifest.findall(".//{*}resource")
        questions, settings = (
            ElementTree.fromstring(package.read(resource.find("{*}file").get("href")))
            for resource in resources
        )
    return {
        "resources": [resource.get("type") for resource in resources],
        "settings": {child.tag: (child.text or "").strip() for child in settings},
        "items": [elements_of(item) for item in questions.findall(".//{*}item")],
    }


def elements_of(item):
    numbers = {}

    def numbered(text):
        pattern = r"(text2qti|uqg)_\w+"
        return re.sub(pattern, lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", text)

    # text2qti lists a short answer's wordings as ids, which nothing in its package refers to.
    fields = item.findall(".//{*}qtimetadatafield")
    if fields[0][1].text == "short_answer_question":
        fields[2][1].text = ""
    # The order of an essay's two conditions, neither of which sets a score, is the writer's.
    processing = item.find("{*}resprocessing")
    processing[:] = sorted(processing, key=lambda child: child.get("continue") == "No")
    return [
        [
            element.tag,
            {name: numbered(value) for name, value in element.attrib.items()},
            len(element),
            shown(element.text)
            if element.get("texttype")
            else numbered(element.text or "").strip(),
        ]
        for element in item.iter()
    ]


LOADERS = {load.__name__: load for load in (ragas, deepeval, anki, datasets, text2qti, qti)}

# Some of these libraries print, and leave files in the working folder.
with (
    tempfile.TemporaryDirectory() as folder,
    contextlib.chdir(folder),
    contextlib.redirect_stdout(sys.stderr),
):
    loaded = LOADERS[sys.argv[1]](sys.argv[2])
json.dump(loaded, sys.stdout)
