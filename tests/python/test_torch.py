"""Modules, optimizers, subclasses, autograd and torch.compile: on a GPU if PyTorch has one."""

import collections
import copy

import numpy as np
import pytest

import gpuferry as gf

torch = pytest.importorskip("torch")
from random_tensors import DEVICES, Batch, Point, facts  # noqa: E402

GPU = DEVICES[-1]
nn = torch.nn


class Staying(nn.Linear):
    def _apply(self, convert):
        return self


def trained_model():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(8, 8), nn.BatchNorm1d(8), nn.Linear(8, 8))
    model[2].weight = model[0].weight
    model(torch.randn(4, 8)).sum().backward()
    return nn.ModuleList([model, nn.LSTM(4, 4), Staying(2, 2)])


def state_of(model):
    named = [*model.named_parameters(remove_duplicate=False), *model.named_buffers()]
    return {name: (facts(each), each.grad is None or facts(each.grad)) for name, each in named}


@pytest.mark.parametrize("dtype", [None, torch.float64])
@pytest.mark.parametrize("non_blocking", [False, True])
def test_a_module_moves_in_place_as_by_its_own_method(dtype, non_blocking):
    ours, theirs = trained_model(), trained_model()
    parameters = list(ours.parameters())
    for device in GPU, "cpu":
        assert (
            gf.to({"model": ours}, device, dtype=dtype, non_blocking=non_blocking)["model"] is ours
        )
        theirs.to(device, dtype, non_blocking)
        gf.synchronize()
        if not non_blocking:  # Else PyTorch pins what it flattens for the LSTM, or does not.
            assert state_of(ours) == state_of(theirs)
        torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), rtol=0, atol=0)
    assert all(new is old for new, old in zip(ours.parameters(), parameters, strict=True))
    assert ours[0][2].weight is ours[0][0].weight and "_apply" not in vars(ours)


def test_a_module_s_own_to_has_the_last_word():
    class Refusing(nn.Linear):
        def to(self, *arguments, **keywords):
            raise ValueError("quantized")

    class Halving(nn.Linear):
        def to(self, device):
            return super().to(device, torch.float16)

    model = Refusing(2, 2)
    with pytest.raises(ValueError, match="quantized"):
        gf.to(model, GPU, dtype=torch.float64)
    assert model.weight.is_cpu and model.weight.dtype is torch.float32
    assert "_apply" not in vars(model)
    assert gf.to(Halving(2, 2), GPU).weight.dtype is torch.float16

    class Exact(nn.Linear):
        def to(self, device, dtype):
            return super().to(device)

    model = Exact(8, 8)
    before = model.weight.detach().clone()
    assert torch.equal(gf.to(model, GPU, dtype=torch.bfloat16).weight.cpu(), before)


def test_a_view_and_its_negation_are_not_tied():
    value = torch.tensor([1 + 2j])
    moved = gf.to([value.imag, value.conj().imag], GPU, dtype=torch.float64)
    assert [each.item() for each in moved] == [2, -2]


def test_registered_pytrees_pair_only_if_their_structures_are_equal():
    class Bag:
        def __init__(self, **parts):
            self.parts = parts

    torch.utils._pytree.register_pytree_node(
        Bag,
        lambda bag: (list(bag.parts.values()), list(bag.parts)),
        lambda values, names: Bag(**dict(zip(names, values, strict=True))),
    )
    one, two = torch.ones(1), torch.full((1,), 2.0)
    target = gf.to(Bag(a=one * 0, b=one * 0), GPU)
    with pytest.raises(ValueError, match="no source"):
        gf.copy_many(target, Bag(b=two, a=one))
    gf.copy_many(target, Bag(a=one, b=two))
    assert [each.item() for each in target.parts.values()] == [1, 2]


def test_an_optimizer_goes_on_where_it_was():
    def train(move):
        model = trained_model()[0].double()
        optimizer = torch.optim.Adam(model.parameters())
        optimizer.step()
        move(model, optimizer)
        optimizer.step()
        return model.state_dict(), optimizer.state_dict()["state"]

    def by_torch(model, optimizer):
        model.to(GPU)
        optimizer.load_state_dict(optimizer.state_dict())

    torch.testing.assert_close(
        train(lambda *both: gf.to(both, GPU)), train(by_torch), rtol=0, atol=0
    )


def test_modules_are_paired_by_their_tensors():
    target, source = nn.BatchNorm1d(8).to(GPU), trained_model()[0][1]
    target.register_buffer("cache", torch.ones(1), persistent=False)
    gf.copy_many([target, target], [source, gf.to(source.state_dict(), "cpu")])
    torch.testing.assert_close(target.cpu().state_dict(), source.state_dict(), rtol=0, atol=0)


def test_torch_s_own_containers_keep_their_meaning():
    packed = nn.utils.rnn.pack_sequence([torch.ones(2), torch.ones(1)])
    frozen = torch.fx.immutable_collections.immutable_dict(x=torch.ones(1))
    given = [packed, frozen, torch.Size([2]), torch.ones(2).max(0), torch.float32]
    moved = gf.to(given, GPU, dtype=torch.float64)
    assert list(map(type, moved)) == list(map(type, given))
    assert moved[0].data.device.type == GPU and moved[0].batch_sizes.is_cpu
    assert moved[1]["x"].dtype is moved[3].values.dtype is torch.float64


def test_torchvision_s_boxes_stay_boxes():
    kinds = pytest.importorskip("torchvision.tv_tensors")
    boxes = kinds.BoundingBoxes([[0, 0, 1, 1]], format="XYXY", canvas_size=(4, 4))
    assert facts(gf.to({"boxes": boxes}, GPU)["boxes"]) == facts(boxes.to(GPU))


def test_tensors_without_memory_are_never_read():
    from torch.testing._internal.two_tensor import TwoTensor

    wrapped = TwoTensor(torch.arange(4.0), torch.arange(4.0))[1:]
    target = TwoTensor(torch.zeros(3, device=GPU), torch.zeros(3, device=GPU))
    gf.copy_many([target], gf.to([wrapped], GPU))
    assert target.b.tolist() == [1, 2, 3]
    emptied = torch.ones(8)[4:]
    emptied.untyped_storage().resize_(0)
    for source in wrapped, emptied:
        with pytest.raises(TypeError, match="no memory of its own"):
            gf.copy(np.zeros(source.shape, np.float32), source)


def test_autograd_follows_copies_blocks_and_rows():
    a, b = (torch.ones(3, 1, device=device, requires_grad=True) for device in (GPU, "cpu"))
    for call, expected in [
        (lambda y: gf.copy(y, b * 5), ([0, 0, 0], [5, 5, 5])),
        (lambda y: gf.copy_blocks([y], [b * 5], [0, -1], [2, 1]), ([0, 3, 3], [0, 0, 5])),
        (lambda y: gf.take(b * 5, [1, 1, -1], out=y), ([0, 0, 0], [0, 10, 5])),
    ]:
        call(y := a * 3)
        assert (
            tuple(each.flatten().tolist() for each in torch.autograd.grad(y.sum(), (a, b)))
            == expected
        )
    with pytest.raises(RuntimeError, match=r"at \[0\] is a leaf"):
        gf.copy_many([a], [b])
    with pytest.raises(RuntimeError, match="no_grad"):
        gf.copy(b, np.ones((3, 1), np.float32))
    with pytest.raises(RuntimeError, match="no_grad"):
        gf.take(np.ones((3, 1), np.float32), [0, 1, 2], out=b * 3)


def test_function_transforms_and_modes_see_the_calls():
    def double(x):
        return gf.to([x], GPU, dtype=torch.float64)[0] * 2

    ones = torch.ones(2, 3)
    assert torch.vmap(double)(ones).tolist() == torch.func.jvp(double, (ones,), (ones,))[1].tolist()
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(ones, ones * 4)
        targets = [torch.zeros(2, 3, device=GPU) for _ in range(3)]
        gf.copy(targets[0], dual)
        gf.take(dual, [1, 0], targets[1])
        gf.copy_blocks(targets[2], dual, [0, 1], [1, 0])
        for each in *targets, gf.to([dual], GPU, dtype=torch.float64)[0]:
            assert (torch.autograd.forward_ad.unpack_dual(each).tangent == 4).all()


def test_an_inference_tensor_is_written_only_in_its_mode():
    with torch.inference_mode():
        target = torch.zeros(2, device=GPU)
        gf.copy(target, torch.ones(2, device=GPU))
    assert target.all()
    with pytest.raises(RuntimeError, match="inference"):
        gf.copy(target, torch.ones(2, device=GPU))


def test_torch_compile_makes_one_graph():
    def step(batch, table, target):
        batch = gf.to(batch, GPU, dtype=torch.float64, non_blocking=True)
        gf.copy(target[0], batch["x"].data)
        gf.copy_many({"row": [target[1]]}, {"row": [batch["x"].data * 2]})
        gf.take(table, batch["x"].label, out=target[2])
        return batch["x"].data.sum() + target.sum()

    batch = {"x": Batch(torch.arange(3.0), torch.tensor([2, 0, -1])), "name": "kept"}
    arguments = batch, torch.arange(5.0), torch.zeros(3, 3, device=GPU)
    found = torch.compile(step, fullgraph=True, backend="aot_eager")(*copy.deepcopy(arguments))
    assert facts(found) == facts(step(*arguments))


def test_torch_compile_runs_outside_its_graph_what_it_cannot_trace():
    def step(x):
        inside = gf.to([Point(x, 1), collections.OrderedDict(x=x)], GPU)
        return inside[0].x + inside[1]["x"]

    def with_more(x, stream):
        moved = gf.to(collections.UserDict(x=x), GPU)["x"] + gf.to(x, GPU, stream=stream)
        gf.copy_blocks(moved, x, [0], [1], stream=stream)
        return moved

    x, stream = torch.arange(2.0), torch.cuda.Stream() if GPU == "cuda" else 0
    assert torch.compile(step, fullgraph=True, backend="eager")(x).tolist() == [0, 2]
    assert torch.compile(with_more, backend="eager")(x, stream).tolist() == [1, 2]

    class Asking:
        def to(self, device):
            return torch.compiler.is_dynamo_compiling()

    # This compiles the frames that a call starts, though not the caller's.
    unseen = torch.compiler.disable(
        lambda: gf._native.to(Asking(), -1, None, usual), recursive=False
    )
    usual = None, False, "snapshot", "automatic", "normal"
    assert torch.compile(lambda: unseen(), backend="eager")() is False


def test_an_optimizer_within_an_optimizer_moves_too():
    class Wrapping(torch.optim.SGD):
        def __init__(self, inner):
            super().__init__(inner.param_groups[0]["params"])
            self.inner = inner

    inner = torch.optim.Adam(trained_model()[0].parameters())
    inner.step()
    gf.to(Wrapping(inner), GPU, dtype=torch.float64)
    assert {
        (each["exp_avg"].device.type, each["exp_avg"].dtype) for each in inner.state.values()
    } == {(GPU, torch.float64)}


def test_a_mapping_whose_own_to_takes_no_dtype_is_converted_all_the_same():
    class Encoding(collections.UserDict):
        def to(self, device):
            raise AssertionError

    moved = gf.to(Encoding(x=torch.ones(1), ids=torch.arange(2)), GPU, dtype=torch.float64)
    assert [each.dtype for each in moved.values()] == [torch.float64, torch.int64]


def test_common_mistakes_say_what_to_do():
    model = nn.Linear(2, 2)
    for call, words in [
        (lambda: gf.to(model.parameters(), GPU), r"list\(\.\.\.\)"),
        (lambda: gf.to(torch.utils.data.DataLoader([1]), GPU), "prefetch"),
        (lambda: gf.to(GPU, model.bias), r"is a Parameter; pass its \.device"),
        (lambda: gf.copy(model, model), "copy_many"),
    ]:
        with pytest.raises(TypeError, match=words):
            call()
