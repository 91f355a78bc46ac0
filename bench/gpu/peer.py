"""Times a job of timing.ts in PyTorch, on CUDA if it is there, and prints the seconds.

Usage: peer.py JOB.json
"""

import json
import sys
import time
from pathlib import Path

import torch
from peft import PeftModel
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration, logging

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PRECISIONS = {"fp32": "highest", "TF32": "high"} if DEVICE == "cuda" else {"fp32": "highest"}


def padded(rows, filler):
    return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(DEVICE)


def trainer(model):
    weights = [weight for weight in model.train().parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=3e-4, fused=True)

    def step(batch):
        inputs = padded([pair["inputIds"] for pair in batch], 0)
        labels = padded([pair["targetIds"] for pair in batch], -100)
        model(input_ids=inputs, attention_mask=inputs != 0, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()

    return step


def searcher(model):
    """Decodes the batches that the product did, each for as many steps."""

    def search(decodings):
        for decoding in decodings:
            inputs = padded(decoding["sources"], 0)
            model.eval().generate(
                input_ids=inputs,
                attention_mask=inputs != 0,
                num_beams=decoding["beams"],
                min_new_tokens=decoding["steps"],
                max_new_tokens=decoding["steps"],
            )

    return search


def seconds_of(work, piece):
    start = time.perf_counter()
    work(piece)
    if DEVICE == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start


if __name__ == "__main__":
    logging.set_verbosity_error()
    job = json.loads(Path(sys.argv[1]).read_text())
    model = T5ForConditionalGeneration.from_pretrained(job["model"], dtype=torch.float32)
    if "adapter" in job:
        model = PeftModel.from_pretrained(model, job["adapter"], is_trainable=True)
    work = (trainer if "batches" in job else searcher)(model.to(DEVICE))
    pieces = job.get("batches") or job["searches"]
    timings = {}
    for name, precision in PRECISIONS.items():
        torch.set_float32_matmul_precision(precision)
        timings[f"{name} on {DEVICE}"] = [seconds_of(work, piece) for piece in pieces][1:]
    print(json.dumps(timings))
