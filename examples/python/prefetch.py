"""Trains a model while the next batch is on its way to the GPU."""

import torch

import gpuferry as gf

model = gf.to(torch.nn.Linear(2048, 2048), "cuda")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
samples = torch.utils.data.TensorDataset(torch.randn(5120, 2048), torch.randn(5120, 2048))
loader = torch.utils.data.DataLoader(samples, batch_size=256)  # It needs no pin_memory.

for inputs, targets in gf.prefetch(loader, "cuda"):
    optimizer.zero_grad()
    loss = torch.nn.functional.mse_loss(model(inputs), targets)
    loss.backward()
    optimizer.step()
print(f"The last loss is {loss.item():.3g}.")
