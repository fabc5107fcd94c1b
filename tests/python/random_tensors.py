"""Seeded random tensors and nests, and a comparison of all that can be seen of them."""

import collections
import dataclasses
import random

import torch

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
DTYPES = [
    *(torch.float32, torch.float32, torch.float64, torch.float16, torch.bfloat16),
    *(torch.int64, torch.uint8, torch.bool, torch.complex64, torch.float8_e4m3fn),
]
Point = collections.namedtuple("Point", "x y")


@dataclasses.dataclass
class Batch:
    data: object
    label: object


class Tagged(torch.Tensor):
    """Keeps an attribute through every operation, as torchvision's boxes do."""

    @classmethod
    def __torch_function__(cls, function, kinds, arguments=(), keywords=None):
        result = super().__torch_function__(function, kinds, arguments, keywords)
        if isinstance(result, Tagged) and arguments and not hasattr(result, "tag"):
            result.tag = getattr(arguments[0], "tag", None)
        return result


class Weight(torch.nn.Parameter):
    pass


class Maker:
    """Two with one seed make equal tensors."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.generator = torch.Generator().manual_seed(seed)
        self.leaves = []

    def shape(self):
        if self.random.random() < 0.03:
            return self.random.choice([(2,) * 10, (1500, 1500), (300_000,)])
        return tuple(
            self.random.choices([0, 1, 2, 3, 7, 33], [1, 4, 4, 4, 4, 4], k=self.random.randrange(4))
        )

    def strided(self, shape, dtype, device, writable=False):
        choice = self.random
        order = (
            choice.sample(range(len(shape)), len(shape))
            if choice.random() < 0.4
            else range(len(shape))
        )
        steps = [choice.choice([1, 1, 1, 1, 1, 2]) for _ in shape]
        repeated = [not writable and choice.random() < 0.07 for _ in shape]
        extents = [1 if repeated[axis] else shape[axis] * steps[axis] for axis in order]
        base = (torch.rand(extents, generator=self.generator) * 100).to(dtype)
        if dtype.is_complex:
            base = base * (1 + 2j)
        base = base.to(device)
        if device == "cpu" and len(DEVICES) > 1 and choice.random() < 0.3:
            base = base.pin_memory()
        view = base.permute([list(order).index(axis) for axis in range(len(shape))])
        return view[tuple(slice(None, None, step) for step in steps)].expand(shape).detach()

    def tensor(self, shape=None, dtype=None, writable=False):
        shape = self.shape() if shape is None else shape
        dtype = dtype or self.random.choice(DTYPES)
        made = self.strided(shape, dtype, self.random.choice(DEVICES), writable)
        kind = self.random.randrange(20)
        if kind == 0:
            made = made.as_subclass(Tagged)
            made.tag = self.random.random()
        elif kind == 1 and dtype.is_complex:
            made = made.conj()
        elif kind == 2 and dtype is torch.float32:
            made = torch._neg_view(made)
        elif kind == 3 and dtype is torch.float32 and not writable:
            made = made.to_sparse()
        elif kind < 9 and dtype is torch.float32:
            made = self.random.choice([torch.nn.Parameter, Weight, torch.Tensor.requires_grad_])(
                made
            )
            self.leaves.append(made)
            made = made * 3 if writable or kind < 6 else made
        return made

    def nest(self, leaf, depth=3):
        kind = self.random.randrange(9 if depth else 3)
        if kind < 3:
            return leaf()
        count = 2 if kind in (3, 4) else self.random.choice([0, 1, 2, 3, 40 if depth == 1 else 4])
        parts = [self.nest(leaf, depth - 1) for _ in range(count)]
        named = {f"part{index}": part for index, part in enumerate(parts)}
        return [
            lambda: Point(*parts),
            lambda: Batch(*parts),
            lambda: [*parts, "text", None, 3],
            lambda: tuple(parts),
            lambda: named,
            lambda: collections.OrderedDict(named),
        ][kind - 3]()


def mapped(change, nest):
    if isinstance(nest, torch.Tensor):
        return change(nest)
    if isinstance(nest, Batch):
        return Batch(mapped(change, nest.data), mapped(change, nest.label))
    if isinstance(nest, dict):
        return type(nest)({key: mapped(change, part) for key, part in nest.items()})
    if isinstance(nest, list | tuple):
        parts = [mapped(change, part) for part in nest]
        return Point(*parts) if isinstance(nest, Point) else type(nest)(parts)
    return nest


def tensors_in(nest):
    found = []
    mapped(found.append, nest)
    return found


def facts(tensor):
    plain = (
        tensor.detach().as_subclass(torch.Tensor) if isinstance(tensor, Tagged) else tensor.detach()
    )
    dense = plain.to_dense().resolve_conj().resolve_neg().cpu()
    values = torch.empty(dense.shape, dtype=dense.dtype).copy_(dense).reshape(-1)
    is_strided = tensor.layout is torch.strided and tensor.numel() > 0
    return {
        "type": (type(tensor), vars(tensor), tensor.dtype, tensor.device, tensor.layout),
        "shape": (tuple(tensor.shape), is_strided and tensor.stride()),
        "pinned": is_strided and tensor.is_pinned(),
        "flags": (tensor.is_conj(), tensor.is_neg(), tensor.is_inference()),
        "autograd": (tensor.requires_grad, tensor.is_leaf, type(tensor.grad_fn)),
        "bytes": hash(values.view(torch.uint8).numpy().tobytes()) if values.numel() else 0,
    }


def gradients(results, leaves):
    outputs = [each for each in tensors_in(results) if each.requires_grad]
    if not outputs:
        return []
    loss = sum((each.to(torch.complex128).real * 2).sum().cpu() for each in outputs)
    found = torch.autograd.grad(loss, leaves, allow_unused=True)
    return [None if each is None else facts(each)["bytes"] for each in found]
