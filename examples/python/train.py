"""Trains with prefetch, and saves a checkpoint meanwhile: python train.py model.safetensors"""

import sys
from concurrent.futures import ThreadPoolExecutor

import torch
from safetensors.torch import save_file

import gpuferry as gf

model = gf.to(torch.nn.Sequential(*(torch.nn.Linear(2048, 2048) for _ in range(8))), "cuda")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
samples = torch.utils.data.TensorDataset(torch.randn(5120, 2048), torch.randn(5120, 2048))
loader = torch.utils.data.DataLoader(samples, batch_size=256)  # It needs no pin_memory.
side = torch.cuda.Stream()


def write(on_host: dict[str, torch.Tensor]) -> None:
    gf.synchronize(side)
    save_file(on_host, sys.argv[1])


with ThreadPoolExecutor(1) as writer:
    for step, (inputs, targets) in enumerate(gf.prefetch(loader, "cuda")):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(inputs), targets).backward()
        optimizer.step()
        if step == 10:
            # Later steps change the weights, so this reads a clone, which may be dropped at once.
            clone = {name: tensor.clone() for name, tensor in model.state_dict().items()}
            on_host = gf.to(clone, "cpu", stream=side, non_blocking=True, priority="background")
            del clone
            saved = writer.submit(write, on_host)
    saved.result()
print(f"step 10 is in {sys.argv[1]}")
