"""FLAN-T5 with a LoRA adapter, laid out to train fast on a few processor cores.

A batch's tokens lie end to end, so no linear layer sees padding. The frozen weights are multiplied
in 8 bits, rounded as the product rounds them, at about twice the speed of 32.
"""

import json
import math
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from transformers import T5ForConditionalGeneration

RANK = 16
TARGETS = ("q", "k", "v", "o", "wi_0", "wi_1", "wo")
PEFT_PREFIX = "base_model.model."


def packed(weight):
    scales = weight.abs().amax(1).double() / 63 + 1e-30
    zeros = torch.zeros(len(weight), dtype=torch.long)
    steps = torch.quantize_per_channel(weight.contiguous(), scales, zeros, 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(steps, None)


def product(x, weight):
    reach = x.abs().amax(1, keepdim=True).add_(1e-30)
    return torch.ops.quantized.linear_dynamic(x / reach, weight, False).mul_(reach)


class Adapted(torch.autograd.Function):
    """x Wᵀ + x Aᵀ Bᵀ, where W is frozen."""

    @staticmethod
    def forward(context, x, down, up, weight, transposed):
        inner = x @ down.T
        context.save_for_backward(x, inner, down, up)
        context.transposed = transposed
        return product(x, weight).addmm_(inner, up.T)

    @staticmethod
    def backward(context, dy):
        x, inner, down, up = context.saved_tensors
        d_inner = dy @ up
        dx = (
            product(dy.contiguous(), context.transposed).addmm_(d_inner, down)
            if context.needs_input_grad[0]
            else None
        )
        return dx, d_inner.T @ x, dy.T @ inner, None, None


class Rows:
    """Sequences end to end."""

    def __init__(self, sequences, owners=None):
        """`owners` names the source that each target reads."""
        self.owners = owners
        self.lengths = [len(ids) for ids in sequences]
        self.ids = torch.tensor([token for ids in sequences for token in ids])
        self.width = max(self.lengths)

    def heads(self, x):
        """Each sequence's part of `x`, as (head, token, 64)."""
        return [part.transpose(0, 1) for part in x.view(len(x), -1, 64).split(self.lengths)]


def attended(q, k, v, bias):
    scores = (
        q @ k.mT if bias is None else torch.baddbmm(bias[:, : q.shape[1], : k.shape[1]], q, k.mT)
    )
    return (scores.softmax(-1) @ v).transpose(0, 1)


class Network:
    def __init__(self, base, still_layers):
        """The adapters of the encoder's first `still_layers` do not train, which spares their backward pass."""
        self.base = base
        self.t5 = T5ForConditionalGeneration.from_pretrained(base).requires_grad_(False)
        self.frozen, self.adapter = {}, {}
        for name, module in self.t5.named_modules():
            if name.rpartition(".")[2] not in TARGETS:
                continue
            outputs, inputs = module.weight.shape
            trains = not name.startswith("encoder") or int(name.split(".")[2]) >= still_layers
            down = torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs)
            self.adapter[f"{name}.lora_A.weight"] = down.requires_grad_(trains)
            self.adapter[f"{name}.lora_B.weight"] = torch.zeros(outputs, RANK, requires_grad=trains)
            self.frozen[module] = (
                name,
                packed(module.weight),
                packed(module.weight.T) if trains else None,
            )
            module.weight = None
        self.trainable = [tensor for tensor in self.adapter.values() if tensor.requires_grad]

    def load(self, folder):
        for name, tensor in load_file(Path(folder) / "adapter_model.safetensors").items():
            self.adapter[name.removeprefix(PEFT_PREFIX)].data.copy_(tensor)

    def save(self, folder):
        """Writes the adapter in PEFT's layout, in 16 bits."""
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {
            PEFT_PREFIX + name: tensor.detach().half() for name, tensor in self.adapter.items()
        }
        save_file(tensors, folder / "adapter_model.safetensors", {"format": "pt"})
        config = {
            "base_model_name_or_path": self.base,
            "peft_type": "LORA",
            "task_type": "SEQ_2_SEQ_LM",
            "r": RANK,
            "lora_alpha": RANK,
            "target_modules": TARGETS,
        }
        (folder / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")

    def linear(self, module, x):
        name, *weights = self.frozen[module]
        return Adapted.apply(
            x,
            self.adapter[f"{name}.lora_A.weight"],
            self.adapter[f"{name}.lora_B.weight"],
            *weights,
        )

    def attend(self, attention, x, rows, memory, memory_rows, bias=None):
        q = rows.heads(self.linear(attention.q, x))
        k, v = (
            memory_rows.heads(self.linear(module, memory)) for module in (attention.k, attention.v)
        )
        owners = range(len(q)) if memory_rows is rows else rows.owners
        mixed = torch.cat(
            [attended(own, k[at], v[at], bias) for own, at in zip(q, owners, strict=True)]
        )
        return self.linear(attention.o, mixed.flatten(1))

    def stack(self, stack, rows, mask=0, memory=None, memory_rows=None):
        x = stack.embed_tokens(rows.ids)
        bias = (
            stack.block[0].layer[0].SelfAttention.compute_bias(rows.width, rows.width)[0] + mask
        ).contiguous()
        for own, *cross, last in (block.layer for block in stack.block):
            normed = own.layer_norm(x)
            x = x + self.attend(own.SelfAttention, normed, rows, normed, rows, bias)
            for layer in cross:
                normed = layer.layer_norm(x)
                x = x + self.attend(layer.EncDecAttention, normed, rows, memory, memory_rows)
            normed, dense = last.layer_norm(x), last.DenseReluDense
            gate = F.gelu(self.linear(dense.wi_0, normed), approximate="tanh")
            x = x + self.linear(dense.wo, gate * self.linear(dense.wi_1, normed))
        return stack.final_layer_norm(x)

    def losses(self, sources, targets):
        """The summed cross-entropy of each of each source's targets, which share its pass of the encoder."""
        flat = [ids for own in targets for ids in own]
        owners = [at for at, own in enumerate(targets) for _ in own]
        source, shifted = Rows(sources), Rows([[0, *ids[:-1]] for ids in flat], owners)
        memory = self.stack(self.t5.encoder, source)
        causal = torch.full((shifted.width, shifted.width), -1e9).triu(1)
        logits = self.t5.lm_head(self.stack(self.t5.decoder, shifted, causal, memory, source))
        tokens = F.cross_entropy(logits, Rows(flat).ids, reduction="none")
        sums = torch.stack([part.sum() for part in tokens.split(shifted.lengths)])
        return sums.split([len(own) for own in targets])
