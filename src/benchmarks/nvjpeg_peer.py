"""The everyday jobs that torchvision can do with nvJPEG, though with other pixels."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa
import torch
from torchvision.io import decode_jpeg, encode_jpeg
from torchvision.transforms.v2 import InterpolationMode
from torchvision.transforms.v2.functional import center_crop, resize

DEVICE = "cuda" if torch.cuda.device_count() else "cpu"

Work = Callable[[list[Any]], list[Any]]


def thumbnail(photos: list[Any]) -> list[Any]:
    return [file.cpu() for file in encode_jpeg([resize(photo, [256]) for photo in photos], 95)]


def tensor(photos: list[Any]) -> list[Any]:
    return normalised([resize(photo, [256], antialias=False) for photo in photos])


def clip(photos: list[Any]) -> list[Any]:
    return normalised([resize(photo, [224], InterpolationMode.BICUBIC) for photo in photos])


def normalised(photos: list[Any]) -> list[Any]:
    return list((torch.stack([center_crop(photo, [224]) for photo in photos]) / 127.5 - 1).cpu())


def over_batches(work: Work, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    torch.set_num_threads(1)
    for batch in batches:
        buffers = (bytearray(file.as_buffer()) for file in batch["content"])
        files = [torch.frombuffer(each, dtype=torch.uint8) for each in buffers]
        results = work(decode_jpeg(files, "RGB", DEVICE))
        yield pa.RecordBatch.from_pydict({"result0": [each.numpy().tobytes() for each in results]})
