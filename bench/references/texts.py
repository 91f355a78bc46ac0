"""Loads a model folder as a transformers user would, and tokenizes or generates.

Usage: texts.py tokenize|generate MODEL_FOLDER TEXTS.json. Prints a JSON list.
"""

import json
import sys
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

if __name__ == "__main__":
    action, folder, path = sys.argv[1:]
    texts = json.loads(Path(path).read_text())
    tokenizer = AutoTokenizer.from_pretrained(folder)
    if action == "tokenize":
        print(json.dumps(tokenizer(texts)["input_ids"]))
    else:
        model = AutoModelForSeq2SeqLM.from_pretrained(folder)
        outputs = [model.generate(**tokenizer(text, return_tensors="pt"))[0] for text in texts]
        print(json.dumps([tokenizer.decode(ids, skip_special_tokens=True) for ids in outputs]))
