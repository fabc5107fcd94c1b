"""Moves a model and its optimizer to the host between two steps of training."""

import torch

import gpuferry as gf

model = torch.nn.Linear(4096, 4096, device="cuda")
optimizer = torch.optim.Adam(model.parameters())
model(torch.ones(4096, device="cuda")).sum().backward()
optimizer.step()

gf.to(model, "cpu")  # Both move in place.
gf.to(optimizer, "cpu")
print(f"The weights are on {model.weight.device}, and the GPU is free for other work.")
gf.to(model, "cuda")
gf.to(optimizer, "cuda")
optimizer.step()
