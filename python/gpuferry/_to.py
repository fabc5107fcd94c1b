"""Moves arrays, nests and whole objects to a device."""

from typing import Any

from . import _native
from ._devices import number_of
from ._options import Pageable, Path, Priority, is_traced


def to(
    nest: Any,
    device: Any,
    *,
    dtype: Any = None,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
) -> Any:
    """Moves an array, a module, an optimizer or any nest of them to a device.

    The arrays of a nest move as one batch. The first rule that fits decides what is returned:

    - A PyTorch tensor: what its `.to` would give, with its subclass and its history for autograd.
    - A JAX array: what `jax.device_put` would give.
    - A CuPy or Numba array: the same kind on a GPU, and a NumPy array on the host.
    - A NumPy array, or any other: a `DeviceArray` on a GPU, and a NumPy array on the host.
    - An `nn.Module`: that module, moved in place with its buffers, gradients and ties. Its own `to`
      and `_apply` still run. Another thread frees its old tensors on the host, since that takes
      longer than copying them.
    - An optimizer: that optimizer, with its `state` moved in place, and that of an optimizer that
      it wraps. As in `load_state_dict`, `step` goes to a GPU only if the optimizer is `capturable`
      or `fused`.
    - Anything else with a method `to`: what that returns, even if it moves in place. It is given
      `non_blocking` and `dtype` if it takes them. A mapping whose `to` cannot take the `dtype` goes
      by the next rule.
    - A mapping, a sequence, a dataclass, a namespace, or a registered pytree of PyTorch or JAX: a
      container of the same type, nested up to 256 deep.
    - A number, a string, `bytes` within a nest, or another object with no arrays in it: that
      object.

    **Ties.** Tied arrays stay tied, except in JAX. Those are equal views of the same memory, and in
    PyTorch also a weight and its transpose. So if a batch's `labels` are its `input_ids`, writing
    to one changes the other, as it would have before the move.

    **Small tensors** are each allocated separately, as by a loop of `.to`. That is most of their
    time, and is why views of one packed buffer can be faster.

    **Non-blocking downloads** land in pinned memory. For many tensors, or several large ones, that
    is gpuferry's pinned memory, which is faster to allocate than PyTorch's. A tensor in it cannot
    grow, and small tensors share a buffer of up to 2 MiB. Unless you have set `pinned_cache`, that
    setting rises to hold the largest such download, so that the next one pins nothing.

    Args:
        nest: What to move. The result of `compress` is decompressed.
        device: "cpu", "cuda", "cuda:1", the number of a GPU, or a framework's own device.
        dtype: Converts the arrays on the GPU, with about 32 MiB of extra memory or that of one
            tensor. Only NumPy data is converted on the host. In a nest, a floating-point type
            leaves integers alone, as in `Module.to`. It does convert the `step` in an optimizer's
            state dict, so pass the optimizer itself.

    The other arguments are those of `copy`.

    Raises:
        TypeError: If any other object holds arrays that are not on the device already.
        ValueError: If the nest contains itself.
    """
    options = stream, non_blocking, pageable, path, priority
    if is_traced():
        from . import _traced

        return _traced.to(nest, device, dtype, options)
    return _native.to(nest, number_of(device), dtype, options)
