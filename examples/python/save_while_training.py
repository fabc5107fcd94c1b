"""Saves a checkpoint while training goes on: python save_while_training.py model.safetensors"""

import sys
from concurrent.futures import ThreadPoolExecutor

import torch
from safetensors.torch import save_file

import gpuferry as gf

model = torch.nn.Sequential(*(torch.nn.Linear(2048, 2048) for _ in range(8))).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
side = torch.cuda.Stream()


def write(on_host: dict[str, torch.Tensor]) -> None:
    gf.synchronize(side)
    save_file(on_host, sys.argv[1])


with ThreadPoolExecutor(1) as writer:
    for step in range(20):
        optimizer.zero_grad()
        model(torch.randn(256, 2048, device="cuda")).square().mean().backward()
        optimizer.step()
        if step == 10:
            # Later steps change the weights, so this reads a clone, which may be dropped at once.
            clone = {name: tensor.clone() for name, tensor in model.state_dict().items()}
            on_host = gf.to(clone, "cpu", stream=side, non_blocking=True, priority="background")
            del clone
            saved = writer.submit(write, on_host)
    saved.result()
print(f"step 10 is in {sys.argv[1]}")
