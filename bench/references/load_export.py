"""Loads a folder of splits, and its train file alone, with Hugging Face datasets."""

import json
import sys
import tempfile

import datasets

folder = sys.argv[1]
datasets.disable_progress_bars()
with tempfile.TemporaryDirectory() as cache:
    splits = datasets.load_dataset(folder, cache_dir=cache)
    alone = datasets.load_dataset("json", data_files=f"{folder}/train.jsonl", cache_dir=cache)
    rows = {name: split.to_list() for name, split in splits.items()}
    json.dump({"splits": rows, "trainAlone": len(alone["train"])}, sys.stdout)
