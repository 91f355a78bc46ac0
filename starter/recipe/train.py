"""Trains a starter adapter. A stopped run goes on from its last checkpoint when it is started again."""

import argparse
import os
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import lessons
import torch
import torch.nn.functional as F
from network import Network
from sources import Sources
from transformers import AutoTokenizer

BATCH = 16
WARM_UP = 15
CHECKPOINT_EVERY = 25
# A verdict is one token, and would drown among the tokens of the questions.
VERDICT_WEIGHT = 5.0
# How hard a faulty draft is pushed below the good ones of its passage, in mean log-probability.
PREFERENCE_WEIGHT, PREFERENCE_SHARPNESS = 2.0, 5.0
# The learning rate at the start and at the end of each round.
RATES = ((1.5e-3, 1.1e-3), (1.1e-3, 8e-4), (8e-4, 0.0), (8e-4, 0.0), (6e-4, 0.0))
FIRST_STEPS = 300
# How much of each round a model takes.
SHARES = {"base": (1, 1, 1, 1, 1), "small": (0.5, 0.5, 0.35, 0, 0)}


@dataclass
class Round:
    name: str
    lessons: list
    first_rate: float
    last_rate: float


@dataclass
class Row:
    prompt: str
    source: list
    # The first `wanted` of them are taught, and the others are to be less likely than those.
    targets: list
    wanted: int

    def cost(self):
        return len(self.source) + 1.5 * sum(map(len, self.targets))

    def loss(self, sums):
        loss = sums[: self.wanted].sum() * (
            VERDICT_WEIGHT if self.prompt.startswith("judge") else 1
        )
        if self.wanted == len(self.targets):
            return loss
        means = sums / torch.tensor([len(ids) for ids in self.targets])
        gaps = means[: self.wanted, None] - means[self.wanted :]
        return loss + PREFERENCE_WEIGHT * F.softplus(PREFERENCE_SHARPNESS * gaps).mean()


def encoded(tokenizer, prompt, source, wanted, unwanted=()):
    wanted = [wanted] if isinstance(wanted, str) else wanted
    source, *targets = tokenizer(
        [source, *wanted, *unwanted], truncation=True, max_length=512
    ).input_ids
    if prompt.startswith("judge"):
        targets = [targets[0][:1]]
    elif wanted[0].endswith("|"):
        targets = [ids[:-1] for ids in targets]  # A list goes on after its first option.
    return Row(prompt, source, targets, len(wanted))


def gradient(network, rows):
    """Also gives the loss a token of each row's first target."""
    sums = network.losses([row.source for row in rows], [row.targets for row in rows])
    loss = sum(row.loss(own) for row, own in zip(rows, sums, strict=True))
    shown = [own[0].item() / len(row.targets[0]) for row, own in zip(rows, sums, strict=True)]
    return shown, torch.autograd.grad(loss, network.trainable)


def shared_out(rows, count):
    """Parts that take about the same time."""
    parts = [[] for _ in range(count)]
    for row in sorted(rows, key=Row.cost, reverse=True):
        min(parts, key=lambda part: sum(map(Row.cost, part))).append(row)
    return parts


def prepare_thread():
    """Each core takes rows of its own, which scales better than splitting each product."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def train(network, tokenizer, plan, work, threads):
    optimiser = torch.optim.AdamW(
        network.trainable, betas=(0.9, 0.99), weight_decay=0.0, fused=True
    )
    checkpoint, done, steps = work / f"{plan.name}.pt", 0, len(plan.lessons) // BATCH
    if checkpoint.exists():
        done, adapter, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, tensor in adapter.items():
            network.adapter[name].data.copy_(tensor)
    seen, started = defaultdict(list), time.time()
    with ThreadPoolExecutor(threads, initializer=prepare_thread) as pool:
        for step in range(done, steps):
            rows = [
                encoded(tokenizer, *lesson)
                for lesson in plan.lessons[step * BATCH : (step + 1) * BATCH]
            ]
            parts = shared_out(rows, threads)
            losses, gradients = zip(
                *pool.map(lambda part: gradient(network, part), parts), strict=True
            )
            for tensor, first, *others in zip(network.trainable, *gradients, strict=True):
                tensor.grad = sum(others, first).contiguous().div_(BATCH * 20)
            torch.nn.utils.clip_grad_norm_(network.trainable, 1.0)
            rate = plan.first_rate + (plan.last_rate - plan.first_rate) * step / steps
            optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / WARM_UP)
            optimiser.step()
            for row, loss in zip(chain(*parts), chain(*losses), strict=True):
                seen[row.prompt].append(loss)
            if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
                torch.save((step + 1, network.adapter, optimiser.state_dict()), work / "partial.pt")
                os.replace(work / "partial.pt", checkpoint)
                means = ", ".join(
                    f"{prompt} {sum(all) / len(all):.2f}" for prompt, all in sorted(seen.items())
                )
                print(
                    f"{plan.name} {step + 1}/{steps}, {time.time() - started:.0f} s: {means}",
                    flush=True,
                )
                seen.clear()
    network.save(work / plan.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SHARES)
    parser.add_argument(
        "--sources", type=Path, required=True, help="the folder that holds starter/ and data/"
    )
    parser.add_argument("--work", type=Path, required=True, help="a folder for checkpoints")
    parser.add_argument("--threads", type=int, default=min(4, os.cpu_count()))
    parser.add_argument(
        "--rounds",
        type=int,
        default=len(RATES),
        help="stop after this many, to label the drafts of the last",
    )
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    options.work.mkdir(parents=True, exist_ok=True)

    base, has_pilot = f"google/flan-t5-{options.size}", options.size == "base"
    network = Network(base, still_layers=6 if has_pilot else 0)
    if has_pilot:
        network.load(options.sources / "starter/pilot")
    tokenizer = AutoTokenizer.from_pretrained(base)
    rounds = lessons.rounds(Sources(options.sources), FIRST_STEPS * BATCH)
    for at, (name, taught) in enumerate(islice(rounds, options.rounds)):
        plan = Round(name, taught[: int(SHARES[options.size][at] * len(taught))], *RATES[at])
        train(network, tokenizer, plan, options.work, options.threads)


if __name__ == "__main__":
    main()
