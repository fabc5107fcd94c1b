"""Loads a safetensors checkpoint onto the GPU: python load_checkpoint.py model.safetensors"""

import sys

from safetensors.torch import load_file

import gpuferry as gf

mapped = load_file(sys.argv[1])  # The tensors are views of the file; nothing has been read yet.
weights = gf.to(mapped, "cuda")
gigabytes = sum(tensor.nbytes for tensor in weights.values()) / 1e9
print(f"{len(weights)} tensors, {gigabytes:.2f} GB, are on the GPU")
