"""Swaps one sequence of a paged cache out to pinned memory, and back into other pages."""

import torch

import gpuferry as gf

LAYERS, PAGES, PAGE = 32, 256, (2, 16, 8, 128)  # Keys and values, tokens, heads, head size.
cache = [torch.randn(PAGES, *PAGE, dtype=torch.bfloat16, device="cuda") for _ in range(LAYERS)]
swap_space = gf.pinned_empty((LAYERS, 64, *PAGE), torch.bfloat16)
swap_out, swap_in = gf.prepare_blocks(swap_space, cache), gf.prepare_blocks(cache, swap_space)

old_pages, new_pages = torch.randperm(PAGES, device="cuda")[:128].chunk(2)  # They stay on the GPU.
slots = range(64)
swap_out(slots, old_pages, non_blocking=True)
swap_in(new_pages, slots, non_blocking=True)
gf.synchronize()

if not all(torch.equal(layer[new_pages], layer[old_pages]) for layer in cache):
    raise SystemExit("The pages came back WRONG.")
print("The pages came back intact.")
