"""The everyday jobs with OpenCV or Pillow. Each takes a file and gives a row's columns."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cv2
import numpy as np
import pyarrow as pa
from PIL import Image

Pixels = Any
Work = Callable[[Any], list[bytes]]


def decode(file: Any, mode: int = cv2.IMREAD_COLOR) -> Pixels:
    return cv2.imdecode(np.frombuffer(file, np.uint8), mode)


def encode(extension: str, pixels: Pixels, *settings: int) -> bytes:
    return bytes(cv2.imencode(extension, pixels, settings)[1])


def with_shorter_side(pixels: Pixels, side: int, method: int = cv2.INTER_LINEAR) -> Pixels:
    shorter = min(pixels.shape[:2])
    size = (pixels.shape[1] * side // shorter, pixels.shape[0] * side // shorter)
    return cv2.resize(pixels, size, interpolation=method)


def central_square(pixels: Pixels, side: int) -> Pixels:
    return pixels[(pixels.shape[0] - side) // 2 :, (pixels.shape[1] - side) // 2 :][:side, :side]


def edge_file(gray: Pixels, low: float, high: float) -> list[bytes]:
    return [encode(".png", cv2.Canny(gray, low, high), cv2.IMWRITE_PNG_BILEVEL, 1)]


def edges(file: Any) -> list[bytes]:
    return edge_file(decode(file, cv2.IMREAD_GRAYSCALE), 100, 200)


def edges_by_mean(file: Any) -> list[bytes]:
    gray = decode(file, cv2.IMREAD_GRAYSCALE)
    mean = cv2.mean(gray)[0]
    return edge_file(gray, 0.66 * mean, 1.33 * mean)


def thumbnail(file: Any) -> list[bytes]:
    return [encode(".jpg", with_shorter_side(decode(file), 256, cv2.INTER_AREA))]


def pair(file: Any) -> list[bytes]:
    square = central_square(with_shorter_side(decode(file), 512), 512)
    return [encode(".jpg", square), encode(".png", cv2.Canny(square, 100, 200))]


def pyramid(file: Any) -> list[bytes]:
    level, files = decode(file), []
    for _ in range(3):
        level = cv2.pyrDown(level)
        files.append(encode(".png", level))
    return files


def normalised(planes: Pixels) -> list[bytes]:
    levels = (np.arange(256) / 127.5 - 1).astype(np.float32)
    return [cv2.LUT(np.ascontiguousarray(planes).reshape(-1, 224), levels).tobytes()]


def tensor(file: Any) -> list[bytes]:
    square = central_square(with_shorter_side(decode(file), 256), 224)
    return normalised(square.transpose(2, 0, 1)[::-1])


def clip(file: Any) -> list[bytes]:
    photo = Image.open(io.BytesIO(file)).convert("RGB")
    width, height = (side * 224 // min(photo.size) for side in photo.size)
    resized = np.asarray(photo.resize((width, height), Image.Resampling.BICUBIC))
    return normalised(central_square(resized, 224).transpose(2, 0, 1))


def over_batches(work: Work, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    # Spark already runs one worker for each core.
    cv2.setNumThreads(1)
    for batch in batches:
        rows = [work(file.as_buffer()) for file in batch["content"]]
        yield pa.RecordBatch.from_pydict(
            {f"result{i}": list(column) for i, column in enumerate(zip(*rows, strict=True))}
        )
