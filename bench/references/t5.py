"""What transformers and PyTorch make of a job (see observation.ts).

Usage: t5.py JOB.json OUT_FOLDER. Writes numbers.json and tensors.safetensors there.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration


def padded(rows, filler):
    return pad_sequence([torch.tensor(row) for row in rows], True, filler)


def forward(model, pairs):
    inputs = padded([pair["inputIds"] for pair in pairs], -1)
    labels = padded([pair["targetIds"] for pair in pairs], -100)
    output = model(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0, labels=labels)
    return output, labels


def generate(model, prompts, beams, max_tokens):
    outputs = [None] * len(prompts)
    order = sorted(range(len(prompts)), key=lambda at: len(prompts[at]))
    for start in range(0, len(prompts), 4):
        places = order[start : start + 4]
        inputs = padded([prompts[at] for at in places], -1)
        batch = model.generate(
            input_ids=inputs.clamp(min=0),
            attention_mask=inputs >= 0,
            num_beams=beams,
            max_new_tokens=max_tokens,
            eos_token_id=1,
        )
        for at, row in zip(places, batch[:, 1:].tolist(), strict=True):
            outputs[at] = row[: row.index(1) + 1] if 1 in row else row
    return outputs


def load(job):
    """The model, and its trainable weights by the names that their file gives them."""
    model = T5ForConditionalGeneration.from_pretrained(job["model"], dtype=torch.float32)
    if "adapter" in job:
        from peft import PeftModel

        model = PeftModel.from_pretrained(model, job["adapter"], is_trainable=True)
    named = model.named_parameters()
    return model.eval(), {name.replace(".default.", "."): w for name, w in named if w.requires_grad}


def observe(job):
    model, weights = load(job)
    numbers = {
        "greedy": generate(model, job["prompts"], 1, job["maxTokens"]),
        "beam": generate(model, job["prompts"], 4, job["maxTokens"]),
    }

    output, labels = forward(model, job["pairs"])
    real = labels != -100
    cross_entropy(output.logits[real], labels[real], reduction="sum").backward()
    tensors = {f"gradient/{name}": weight.grad.clone() for name, weight in weights.items()}
    tensors["logits"] = output.logits[real].detach()

    fisher = {name: torch.zeros_like(weight) for name, weight in weights.items()}
    numbers["difficulties"] = []
    for pair in job["kept"]:
        model.zero_grad()
        loss = forward(model, [pair])[0].loss
        loss.backward()
        numbers["difficulties"].append(loss.item())
        for name, weight in weights.items():
            fisher[name] += weight.grad**2 / len(job["kept"])
    tensors |= {f"fisher/{name}": values for name, values in fisher.items()}

    anchor = {name: weight.detach().clone() for name, weight in weights.items()}
    optimiser = torch.optim.AdamW(weights.values(), lr=job["learningRate"], weight_decay=0.01)
    numbers["losses"], numbers["penalties"] = [], []
    for step in job["steps"]:
        optimiser.zero_grad()
        loss = forward(model, step["pairs"])[0].loss
        penalty = torch.tensor(0.0)
        if step["penaltyWeight"]:
            drift = [(fisher[name] * (weights[name] - anchor[name]) ** 2).sum() for name in weights]
            penalty = step["penaltyWeight"] * sum(drift)
        (loss + penalty).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        numbers["losses"].append(loss.item())
        numbers["penalties"].append(penalty.item())
    if "adapter" in job:
        tensors |= {f"change/{name}": weights[name].detach() - anchor[name] for name in weights}
    return numbers, tensors


if __name__ == "__main__":
    numbers, tensors = observe(json.loads(Path(sys.argv[1]).read_text()))
    Path(sys.argv[2], "numbers.json").write_text(json.dumps(numbers))
    save_file(tensors, Path(sys.argv[2], "tensors.safetensors"))
