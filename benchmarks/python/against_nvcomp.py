"""nvCOMP's best lossless setting for some data. It needs the package nvidia-nvcomp."""

import statistics
from dataclasses import dataclass

import torch
from nvidia import nvcomp
from timing import seconds_of

_TYPES = {"ANS": ("<f2", "|u1"), "Bitcomp": ("<u2", "<u4"), "Cascaded": ("<u2", "<u4")}
_BYTE_CODECS = "Zstd", "GDeflate", "LZ4"


@dataclass(frozen=True)
class Setting:
    name: str
    share: float
    """Of the data's size."""
    encode_seconds: float
    decode_seconds: float


def _measure(values: torch.Tensor, algorithm: str, **options: object) -> Setting:
    codec = nvcomp.Codec(algorithm=algorithm, **options)
    given = nvcomp.as_array(values.view(torch.uint8))
    coded = codec.encode(given)
    decoded = codec.decode(coded)
    found = torch.from_dlpack(decoded.to_dlpack())
    torch.cuda.synchronize()
    if not torch.equal(found.view(torch.uint8), values.view(torch.uint8)):
        raise RuntimeError(f"{algorithm} gave other bytes")
    return Setting(
        " ".join([algorithm, *map(str, options.values())]),
        coded.buffer_size / values.nbytes,
        statistics.median(seconds_of(lambda: codec.encode(given)) for _ in range(3)),
        statistics.median(seconds_of(lambda: codec.decode(coded)) for _ in range(3)),
    )


def best_setting(values: torch.Tensor, link_seconds: float) -> Setting:
    """The quickest, if its coding were hidden behind a link that takes so long for the values."""
    tried = [_measure(values, name) for name in _BYTE_CODECS]
    for name, types in _TYPES.items():
        for data_type in types:
            for chunk in 1 << 16, 1 << 19:
                tried.append(_measure(values, name, data_type=data_type, uncomp_chunk_size=chunk))
    return min(
        tried,
        key=lambda each: max(each.share * link_seconds, each.encode_seconds, each.decode_seconds),
    )
