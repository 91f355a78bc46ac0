"""What transformers and PyTorch make of a masked LM.

Usage: bert.py tokenize MODEL TEXTS.json
       bert.py observe MODEL PAIRS.json OUT.safetensors
       bert.py train MODEL JOB.json OUT_FOLDER
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM, AutoTokenizer


def padded(rows):
    return pad_sequence([torch.tensor(row) for row in rows], True, -1)


def forward(model, tokenizer, pairs):
    """The logits at the masks that carry a loss, and their labels."""
    rows = [pair["inputIds"] for pair in pairs]
    ids = padded(rows)
    inputs = {"input_ids": ids.clamp(min=0), "attention_mask": ids >= 0}
    if model.config.model_type == "bert":
        separators = (ids == tokenizer.sep_token_id).long()
        to_come = separators.flip(1).cumsum(1).flip(1)
        inputs["token_type_ids"] = (to_come == 1).long()
    masks = ids == tokenizer.mask_token_id
    lengths = torch.tensor([[len(pair["targetIds"])] for pair in pairs])
    scored = masks & (masks.cumsum(1) <= lengths)
    # The vocabulary is projected at those masks alone, which saves a third of the time.
    head = model.get_output_embeddings()
    with head.register_forward_pre_hook(lambda _, given: given[0][scored]):
        logits = model(**inputs).logits
    return logits, torch.tensor([token for pair in pairs for token in pair["targetIds"]])


def observe(model, tokenizer, pairs, out):
    logits, labels = forward(model.eval(), tokenizer, pairs)
    cross_entropy(logits, labels, reduction="sum").backward()
    tensors = {f"gradient/{name}": weight.grad for name, weight in model.named_parameters()}
    save_file({**tensors, "logits": logits.detach()}, out)


def train(model, tokenizer, job, out):
    """One epoch of the product's recipe."""
    torch.set_num_threads(job["threads"])
    torch.manual_seed(0)
    pairs, size = job["pairs"], job["batchSize"]
    optimiser = torch.optim.AdamW(model.train().parameters(), weight_decay=0.01, fused=True)
    for step, rate in enumerate(job["learningRates"]):
        batch = pairs[step * size : (step + 1) * size]
        tokens = sum(len(pair["targetIds"]) for pair in batch)
        # A row at a time gives the same gradient, and computes no padding.
        for pair in batch:
            loss = cross_entropy(*forward(model, tokenizer, [pair]), reduction="sum")
            (loss / tokens).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)


if __name__ == "__main__":
    action, folder, given, *out = sys.argv[1:]
    tokenizer = AutoTokenizer.from_pretrained(folder)
    content = json.loads(Path(given).read_text())
    if action == "tokenize":
        print(json.dumps(tokenizer(content, add_special_tokens=False).input_ids))
    else:
        model = AutoModelForMaskedLM.from_pretrained(folder, dtype=torch.float32)
        {"observe": observe, "train": train}[action](model, tokenizer, content, *out)
