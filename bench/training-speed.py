"""The standard transformers training loop: batches padded to their longest row, fused AdamW.

Usage: training-speed.py JOB.json. Prints the seconds of each step.
"""

import json
import sys
import time
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

job = json.loads(Path(sys.argv[1]).read_text())
torch.set_num_threads(job["threads"])
model = T5ForConditionalGeneration.from_pretrained(job["model"], dtype=torch.float32).train()
optimiser = torch.optim.AdamW(model.parameters(), lr=3e-4, fused=True)

seconds = []
for batch in job["batches"]:
    start = time.perf_counter()
    inputs = pad_sequence([torch.tensor(pair["inputIds"]) for pair in batch], True, 0)
    labels = pad_sequence([torch.tensor(pair["targetIds"]) for pair in batch], True, -100)
    model(input_ids=inputs, attention_mask=inputs != 0, labels=labels).loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    seconds.append(time.perf_counter() - start)
print(json.dumps(seconds))
