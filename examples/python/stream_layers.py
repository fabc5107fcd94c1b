"""Runs a model whose layers wait, compressed, on the host, and visit the GPU in turn."""

import torch

import gpuferry as gf

WIDTH, LAYERS = 2048, 8
tokens = torch.randn(1, 16, WIDTH, dtype=torch.bfloat16, device="cuda")
parked, expected = [], tokens
with torch.no_grad():
    for _ in range(LAYERS):  # One at a time, so the whole model is never uncompressed.
        layer = torch.nn.TransformerEncoderLayer(WIDTH, 16, dtype=torch.bfloat16, device="cuda")
        expected = layer.eval()(expected)
        parked.append(gf.compress(layer))

    found = tokens
    for layer in gf.prefetch(parked, "cuda"):  # The next one is on its way meanwhile.
        found = layer(found)

if not torch.equal(found, expected):
    raise SystemExit("The streamed model gave ANOTHER result.")
share = sum(each.stored_bytes for each in parked) / sum(each.nbytes for each in parked)
print(f"The result is the same, and the weights take {share:.2f} of their size.")
