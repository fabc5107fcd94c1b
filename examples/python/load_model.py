"""Loads the model that train.py saves onto the GPU: python load_model.py model.safetensors"""

import sys

import torch
from safetensors.torch import load_file

import gpuferry as gf

with torch.device("meta"):
    model = torch.nn.Sequential(*(torch.nn.Linear(2048, 2048) for _ in range(8)))
mapped = load_file(sys.argv[1])  # The tensors are views of the file; nothing has been read yet.
model.load_state_dict(mapped, assign=True)
gf.to(model, "cuda", dtype=torch.bfloat16)

output = model(torch.ones(2048, dtype=torch.bfloat16, device="cuda"))
print(f"{len(mapped)} tensors are on the GPU, and the model gives a mean of {output.mean():.3g}")
