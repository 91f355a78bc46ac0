"""What PEFT writes with an adapter that it has not merged (see parity-adapter.ts).

Usage: adapter.py JOB.json. Prints the greedy tokens, and the first few with the adapter off.
"""

import json
import sys
from pathlib import Path

import torch
from peft import PeftModel
from t5 import generate
from transformers import T5ForConditionalGeneration

CONTROL_ROWS = 4

if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text())
    base = T5ForConditionalGeneration.from_pretrained(job["model"], dtype=torch.float32)
    model = PeftModel.from_pretrained(base, job["adapter"]).eval()
    adapted = generate(model, job["prompts"], 1, job["maxTokens"])
    with model.disable_adapter():
        plain = generate(model, job["prompts"][:CONTROL_ROWS], 1, job["maxTokens"])
    print(json.dumps({"adapted": adapted, "plain": plain}))
