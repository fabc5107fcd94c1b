"""Real weights, caches and activations of public models, which it downloads by name.

As a program it saves them to a file, for a machine with no network.
"""

import argparse
from pathlib import Path

import torch

BF16_MODEL = "HuggingFaceTB/SmolLM2-135M"
FP32_MODEL = "openai-community/gpt2"
WEIGHTS = "bf16 weights"
_STRETCH = 1 << 16


def _sample(tensors: list[torch.Tensor], most_bytes: int) -> torch.Tensor:
    """Evenly spaced stretches of the values, as they lie in memory."""
    values = torch.cat([each.detach().flatten() for each in tensors])
    stretches = values[: len(values) // _STRETCH * _STRETCH].view(-1, _STRETCH)
    count = min(len(stretches), most_bytes // stretches[0].nbytes)
    return stretches[torch.linspace(0, len(stretches) - 1, count).long()].flatten()


def collect(most_bytes: int) -> dict[str, torch.Tensor]:
    """The bf16 weights get so many bytes, and the rest a quarter each."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(BF16_MODEL, dtype=torch.bfloat16)
    text = (Path(__file__).parents[2] / "docs/architecture.md").read_text()
    tokens = AutoTokenizer.from_pretrained(BF16_MODEL)(text, return_tensors="pt").input_ids
    inner: list[torch.Tensor] = []
    for layer in model.model.layers:
        layer.mlp.down_proj.register_forward_pre_hook(lambda _, given: inner.append(given[0]))
    with torch.no_grad():
        done = model(tokens[:, :512], use_cache=True, output_hidden_states=True)
    cache = [part for each in done.past_key_values.layers for part in (each.keys, each.values)]
    wide = list(AutoModelForCausalLM.from_pretrained(FP32_MODEL).parameters())
    others = {
        "bf16 keys and values": cache,
        "bf16 hidden states": list(done.hidden_states),
        "bf16 activations within the MLP": inner,
        "fp32 weights": wide,
        "fp16 weights": [each.half() for each in wide],
    }
    return {WEIGHTS: _sample(list(model.parameters()), most_bytes)} | {
        name: _sample(tensors, most_bytes // 4) for name, tensors in others.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mib", type=int, default=256, help="of the bf16 weights")
    given = parser.parse_args()
    torch.save(collect(given.mib << 20), given.file)
