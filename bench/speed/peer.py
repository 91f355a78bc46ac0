"""Runs a job of jobs.ts on transformers or CTranslate2, and prints its timing.

Usage: peer.py JOB.json
"""

import json
import math
import resource
import sys
import time
from pathlib import Path

import torch
from peft import PeftModel
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration, logging

GENERATION_BATCH = 16
# Padded tokens times weights. Past this, a batch needs over 16 GB, and goes through in parts.
LARGEST_PASS = 1.1e12


def padded(rows, filler):
    return pad_sequence([torch.tensor(row) for row in rows], True, filler)


def load(job):
    return T5ForConditionalGeneration.from_pretrained(job["model"], dtype=torch.float32)


def trainer(job):
    """The standard loop: a batch padded to its longest row, clipping, fused AdamW."""
    model = load(job)
    if job.get("adapter"):
        model = PeftModel.from_pretrained(model, job["adapter"], is_trainable=True)
    model.train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=3e-4, fused=True)
    anchored = [(w, w.detach().clone(), torch.ones_like(w)) for w in weights if job.get("ewc")]

    def step(batch):
        inputs = padded([pair["inputIds"] for pair in batch], 0)
        labels = padded([pair["targetIds"] for pair in batch], -100)
        size = inputs.numel() * model.num_parameters()
        parts = math.ceil(size / LARGEST_PASS)
        for ids, targets in zip(inputs.chunk(parts), labels.chunk(parts), strict=True):
            loss = model(input_ids=ids, attention_mask=ids != 0, labels=targets).loss
            (loss / parts).backward()
        # The penalty's gradient is added in place, as ours is: the leanest way there is.
        with torch.no_grad():
            for weight, anchor, fisher in anchored:
                weight.grad.addcmul_(fisher, weight - anchor, value=2)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()

    return step


def transformers_writer(job):
    model = load(job).eval()

    def write(prompts):
        ordered = sorted(prompts, key=len)
        for start in range(0, len(ordered), GENERATION_BATCH):
            inputs = padded(ordered[start : start + GENERATION_BATCH], 0)
            model.generate(
                input_ids=inputs,
                attention_mask=inputs != 0,
                num_beams=job["beams"],
                max_new_tokens=job["maxTokens"],
            )

    return write


def ctranslate2_writer(job):
    import ctranslate2

    folder = job["ctranslate2"]
    if not Path(folder).exists():
        converter = ctranslate2.converters.TransformersConverter(job["model"])
        converter.convert(folder, quantization="int8")
    translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=job["threads"])
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    return lambda prompts: translator.translate_batch(
        [tokenizer.convert_ids_to_tokens(ids) for ids in prompts],
        max_batch_size=GENERATION_BATCH,
        beam_size=job["beams"],
        max_decoding_length=job["maxTokens"],
    )


def timed(work, warm_up, inputs):
    work(warm_up)
    for given in inputs:
        start = time.perf_counter()
        work(given)
        yield time.perf_counter() - start


if __name__ == "__main__":
    logging.set_verbosity_error()
    job = json.loads(Path(sys.argv[1]).read_text())
    torch.set_num_threads(job["threads"])
    if job["kind"] == "train":
        seconds = list(timed(trainer(job), job["warmUp"], job["batches"]))
    else:
        writer = ctranslate2_writer if job.get("ctranslate2") else transformers_writer
        seconds = list(timed(writer(job), job["prompts"][0][:1], job["prompts"]))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"seconds": seconds, "peakBytes": peak}))
