"""Trains a starter adapter. A stopped run goes on from its last checkpoint when it is started again."""

import argparse
import os
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import lessons
import torch
from network import Network
from sources import Sources
from transformers import AutoTokenizer

BATCH = 16
WARM_UP = 15
CHECKPOINT_EVERY = 25
# A verdict is one token, and would drown among the tokens of the questions.
VERDICT_WEIGHT = 5.0


@dataclass
class Size:
    """How far each round goes, in steps, and whether it goes on from the pilot adapter."""

    first_steps: int
    second_steps: int
    has_pilot: bool


SIZES = {"base": Size(300, 480, has_pilot=True), "small": Size(300, 150, has_pilot=False)}


@dataclass
class Round:
    name: str
    lessons: list
    first_rate: float
    last_rate: float


def encoded(tokenizer, lesson):
    prompt, source, target = lesson
    source, target = tokenizer([source, target], truncation=True, max_length=512).input_ids
    return (prompt, source, target[:1], VERDICT_WEIGHT) if prompt.startswith("judge") else (prompt, source, target, 1.0)


def gradient(network, rows):
    _, sources, targets, weights = zip(*rows, strict=True)
    losses = network.losses(sources, targets)
    return losses.tolist(), torch.autograd.grad(losses @ torch.tensor(weights), network.trainable)


def shared_out(rows, count):
    """Parts that take about the same time."""
    parts = [[] for _ in range(count)]

    def cost(*rows):
        return sum(len(source) + 1.5 * len(target) for _, source, target, _ in rows)

    for row in sorted(rows, key=cost, reverse=True):
        min(parts, key=lambda part: cost(*part)).append(row)
    return parts


def prepare_thread():
    """Each core takes rows of its own, which scales better than splitting each product."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def train(network, tokenizer, plan, work, threads):
    optimiser = torch.optim.AdamW(network.trainable, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
    checkpoint, done, steps = work / f"{plan.name}.pt", 0, len(plan.lessons) // BATCH
    if checkpoint.exists():
        done, adapter, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, tensor in adapter.items():
            network.adapter[name].data.copy_(tensor)
    seen, started = defaultdict(list), time.time()
    with ThreadPoolExecutor(threads, initializer=prepare_thread) as pool:
        for step in range(done, steps):
            rows = [encoded(tokenizer, lesson) for lesson in plan.lessons[step * BATCH : (step + 1) * BATCH]]
            parts = shared_out(rows, threads)
            losses, gradients = zip(*pool.map(lambda part: gradient(network, part), parts), strict=True)
            for tensor, first, *others in zip(network.trainable, *gradients, strict=True):
                tensor.grad = sum(others, first).contiguous().div_(BATCH * 20)
            torch.nn.utils.clip_grad_norm_(network.trainable, 1.0)
            rate = plan.first_rate + (plan.last_rate - plan.first_rate) * step / steps
            optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / WARM_UP)
            optimiser.step()
            for (prompt, _, target, _), loss in zip(sum(parts, []), sum(losses, []), strict=True):
                seen[prompt].append(loss / len(target))
            if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
                torch.save((step + 1, network.adapter, optimiser.state_dict()), work / "partial.pt")
                os.replace(work / "partial.pt", checkpoint)
                means = ", ".join(f"{prompt} {sum(all) / len(all):.2f}" for prompt, all in sorted(seen.items()))
                print(f"{plan.name} {step + 1}/{steps}, {time.time() - started:.0f} s: {means}", flush=True)
                seen.clear()
    network.save(work / plan.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("--sources", type=Path, required=True, help="the folder that holds starter/ and data/")
    parser.add_argument("--work", type=Path, required=True, help="a folder for checkpoints")
    parser.add_argument("--threads", type=int, default=min(4, os.cpu_count()))
    parser.add_argument("--first-only", action="store_true", help="stop before the round that needs labels/")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    options.work.mkdir(parents=True, exist_ok=True)

    base, size, sources = f"google/flan-t5-{options.size}", SIZES[options.size], Sources(options.sources)
    network = Network(base, still_layers=6 if size.has_pilot else 0)
    if size.has_pilot:
        network.load(options.sources / "starter/pilot")
    tokenizer = AutoTokenizer.from_pretrained(base)

    first, taken = lessons.first_round(sources), size.first_steps * BATCH
    train(network, tokenizer, Round("first", first[:taken], 1.5e-3, 1.1e-3), options.work, options.threads)
    if options.first_only:
        return
    second = lessons.second_round(sources, first[taken:])[: size.second_steps * BATCH]
    train(network, tokenizer, Round("second", second, 1.1e-3, 0), options.work, options.threads)


if __name__ == "__main__":
    main()
