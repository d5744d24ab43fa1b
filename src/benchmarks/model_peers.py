"""The network that models.py times, and the ways to feed it in each of Spark's Python workers."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import timm
import torch
from PIL import Image

SHORTER, SIDE, FEATURES = 256, 224, 512
DEVICE, TYPE = ("cuda", torch.float16) if torch.cuda.device_count() else ("cpu", torch.float32)

Feed = Callable[[Any], Any]


@cache
def network(name: str) -> Callable[[Any], Any]:
    """With random weights, since only its speed counts. A process keeps it between tasks."""
    torch.set_num_threads(1)
    made = timm.create_model(name, num_classes=FEATURES).eval()
    run: Callable[[Any], Any] = torch.inference_mode()(
        made.to(DEVICE, TYPE, memory_format=torch.channels_last)
    )
    return run


def load(name: str) -> Callable[[Any], Any]:
    """For ocellus.model, of tensors whose channels come last."""
    run = network(name)
    return lambda batch: run(torch.from_dlpack(batch).to(DEVICE, TYPE).permute(0, 3, 1, 2)).float()


def over_batches(name: str, feed: Feed, batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        features = network(name)(feed(batch.column(0))).float().cpu().numpy().ravel()
        starts = np.arange(0, len(features) + 1, FEATURES, dtype=np.int32)
        yield pa.record_batch([pa.ListArray.from_arrays(starts, features)], ["features"])


def from_pixels(column: Any) -> Any:
    pixels = np.frombuffer(column.buffers()[2], np.uint8, len(column) * SIDE * SIDE * 3)
    return _scaled(torch.from_numpy(pixels).view(-1, SIDE, SIDE, 3).to(DEVICE).permute(0, 3, 1, 2))


def from_floats(column: Any) -> Any:
    floats = torch.from_numpy(column.flatten().to_numpy())
    return floats.view(-1, 3, SIDE, SIDE).to(DEVICE).to(TYPE)


def with_pillow(column: Any) -> Any:
    squares = np.stack([_square(Image.open(io.BytesIO(file.as_buffer()))) for file in column])
    return _scaled(torch.from_numpy(squares).to(DEVICE).permute(0, 3, 1, 2))


def with_nvjpeg(column: Any) -> Any:
    from torchvision.io import decode_jpeg
    from torchvision.transforms.v2.functional import center_crop, resize

    files = [torch.frombuffer(bytearray(file.as_buffer()), dtype=torch.uint8) for file in column]
    photos = decode_jpeg(files, "RGB", DEVICE)
    return _scaled(torch.stack([center_crop(resize(photo, [SHORTER]), [SIDE]) for photo in photos]))


def _square(photo: Image.Image) -> Any:
    width, height = (side * SHORTER // min(photo.size) for side in photo.size)
    left, top = (width - SIDE) // 2, (height - SIDE) // 2
    small = photo.convert("RGB").resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(small.crop((left, top, left + SIDE, top + SIDE)))


def _scaled(pixels: Any) -> Any:
    return pixels.to(TYPE) / 127.5 - 1
