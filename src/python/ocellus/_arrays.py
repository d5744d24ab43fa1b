"""Between collected images and NumPy or Pillow. Images hold blue first, as OpenCV's do."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pyspark.sql import Row
from pyspark.sql.types import BinaryType, IntegerType, StringType, StructField, StructType

IMAGE = StructType(
    [
        StructField("origin", StringType()),
        *(StructField(name, IntegerType()) for name in ["height", "width", "nChannels", "mode"]),
        StructField("data", BinaryType()),
    ]
)

# By OpenCV's number for each depth.
DEPTHS = {0: "u1", 2: "<u2", 3: "<i2", 5: "<f4"}

TENSOR_TYPES = {"f32": "<f4", "f16": "<f2", "bf16": "<u2", "u8": "u1"}

Order = Literal["bgr", "rgb"]


def is_image(value: Any) -> bool:
    return _has_fields(value, IMAGE.names)


def to_numpy(image: Row, order: Order = "bgr") -> NDArray[Any]:
    """An array as cv2 gives it: (height, width, channels), or (height, width) for one channel.

    With `order="rgb"`, an image of three or four channels has red first. Alpha stays last.
    A tensor keeps its shape and its order. NumPy has no bf16, so that becomes float32.
    """
    if _has_fields(image, ["shape", "data"]):
        return _tensor(image)
    if image is not None and not is_image(image):
        raise TypeError(
            f"this {type(image).__name__} is no image. Take a row's image column, "
            "and select `decode` of a file's bytes"
        )
    if image is None or not isinstance(image["data"], bytes | bytearray) or image["mode"] < 0:
        raise ValueError("the image is NULL, or is a file that could not be decoded")
    # In pandas, one NULL image turns these into floats for its whole batch.
    height, width, channels, mode = (int(image[name]) for name in IMAGE.names[1:5])
    pixels = np.frombuffer(image["data"], DEPTHS[mode % 8]).reshape(height, width, channels)
    pixels = _reordered(pixels, order)
    return np.array(pixels[:, :, 0] if channels == 1 else pixels, order="C")


def to_pil(image: Row) -> Image.Image:
    """Gray of any depth, or RGB or RGBA from three or four channels of u8."""
    if _has_fields(image, ["shape", "data"]):
        raise TypeError("a tensor is no image; use to_numpy")
    pixels = to_numpy(image, "rgb")
    if pixels.ndim == 3 and (pixels.dtype != np.uint8 or pixels.shape[2] not in (3, 4)):
        raise ValueError(
            f"Pillow has no mode for {pixels.shape[2]} channels of {pixels.dtype}; "
            "use to_numpy, or convert the image to u8"
        )
    return Image.fromarray(pixels.astype(np.int32) if pixels.dtype == np.int16 else pixels)


def from_numpy(pixels: NDArray[Any], order: Order = "bgr", origin: str | None = None) -> Row:
    """A value of the type `IMAGE`. `order` is the array's: "bgr" from cv2, "rgb" from Pillow."""
    if not isinstance(pixels, np.ndarray):
        raise TypeError(
            f"this {type(pixels).__name__} is no array. "
            "For one of Pillow's images, call from_numpy(numpy.asarray(image), 'rgb')"
        )
    codes = [code for code, depth in DEPTHS.items() if depth == pixels.dtype.newbyteorder("<")]
    if not codes or pixels.ndim not in (2, 3) or pixels.size == 0:
        raise ValueError(
            f"the array is {pixels.dtype} of shape {pixels.shape}, but must be uint8, uint16, "
            "int16 or float32 of shape (height, width) or (height, width, channels)"
        )
    pixels = _reordered(np.atleast_3d(pixels), order).astype(DEPTHS[codes[0]])
    height, width, channels = pixels.shape
    mode = codes[0] + 8 * (channels - 1)
    return Row(*IMAGE.names)(origin, height, width, channels, mode, pixels.tobytes())


def _has_fields(value: Any, names: list[str]) -> bool:
    """Collected, a struct is a Row; in pandas it is a dict, or a frame's row."""
    has_names = isinstance(value, Row) or hasattr(value, "keys")
    return has_names and all(name in value for name in names)


def _tensor(tensor: Row) -> NDArray[Any]:
    if tensor["data"] is None:
        raise ValueError("the tensor is NULL")
    if "type" not in tensor:
        return np.array(tensor["data"], np.float32).reshape(tensor["shape"])
    numbers = np.frombuffer(tensor["data"], TENSOR_TYPES[tensor["type"]]).reshape(tensor["shape"])
    if tensor["type"] == "bf16":
        return (numbers.astype(np.uint32) << 16).view(np.float32)
    return numbers.copy()


def _reordered(pixels: NDArray[Any], order: Order) -> NDArray[Any]:
    if order not in ("bgr", "rgb"):
        raise ValueError(f"order is {order!r}, but must be 'bgr' or 'rgb'")
    channels = pixels.shape[2]
    return (
        pixels[:, :, [2, 1, 0, 3][:channels]] if order == "rgb" and channels in (3, 4) else pixels
    )
