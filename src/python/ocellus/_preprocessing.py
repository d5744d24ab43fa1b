"""Reads a library's preprocessing as Ocellus's steps, and refuses any that they do not equal."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ocellus._model import Step

FILTERS = {
    "pil_nearest": Image.Resampling.NEAREST,
    "pil_bilinear": Image.Resampling.BILINEAR,
    "pil_bicubic": Image.Resampling.BICUBIC,
    "pil_lanczos": Image.Resampling.LANCZOS,
}
KNOWN_FLAGS = {"do_resize", "do_center_crop", "do_rescale", "do_normalize", "do_convert_rgb"}

# Wide, tall, small and large, with sides that round in each way.
PROBE_SIZES = [(301, 203), (97, 411), (640, 427), (333, 500), (1031, 700)]

# ConvNeXt's processor crops below this size, and squashes from it on.
CONVNEXT_SQUASHES_FROM = 384


def of_timm(model: str, config: dict[str, Any]) -> list[Step]:
    from timm.data import create_transform, resolve_data_config

    settings = resolve_data_config(pretrained_cfg=config.get("pretrained_cfg", config))
    if settings["input_size"][0] != 3:
        raise _lacks(model, f"an input of {settings['input_size'][0]} channels")
    pipeline = create_transform(**settings)
    steps: list[Step] = []
    for step in pipeline.transforms:
        kind = type(step).__name__
        if kind == "Resize" and isinstance(step.size, int):
            steps.append(("img_resize_shorter", step.size, _filter(model, step.interpolation.name)))
        elif kind == "Resize":
            steps.append(("img_resize", *step.size[::-1], _filter(model, step.interpolation.name)))
        elif kind == "CenterCrop":
            steps.append(("img_center_crop", *step.size[::-1], "even"))
        elif kind == "Normalize":
            steps.append(("img_to_tensor", step.mean.tolist(), step.std.tolist()))
        elif kind not in ("ToTensor", "MaybeToTensor"):
            raise _lacks(model, kind)
    return _checked(model, steps, pipeline, "timm's transform")


def of_transformers(model: str, trusted: bool) -> list[Step]:
    from transformers import AutoImageProcessor

    processor = AutoImageProcessor.from_pretrained(model, backend="pil", trust_remote_code=trusted)
    settings = processor.to_dict()
    for flag, value in settings.items():
        if flag.startswith("do_") and value and flag not in KNOWN_FLAGS:
            raise _lacks(model, flag)
    steps = _resizing(model, settings) if settings.get("do_resize") else []
    if settings.get("do_center_crop"):
        crop = settings["crop_size"]
        steps.append(("img_center_crop", crop["width"], crop["height"], "down"))
    # img_to_tensor divides by 255, so any other factor goes into the mean and the deviation.
    scale = 255 * (settings["rescale_factor"] if settings.get("do_rescale") else 1)
    numbers = (
        (settings["image_mean"], settings["image_std"]) if settings.get("do_normalize") else (0, 1)
    )
    steps.append(("img_to_tensor", *(np.divide(each, scale).tolist() for each in numbers)))
    return _checked(
        model, steps, lambda image: processor(image)["pixel_values"][0], type(processor).__name__
    )


def _resizing(model: str, settings: dict[str, Any]) -> list[Step]:
    size = {name: side for name, side in settings["size"].items() if side}
    method = _filter(model, Image.Resampling(settings["resample"]).name)
    if size.keys() == {"width", "height"}:
        return [("img_resize", size["width"], size["height"], method)]
    if size.keys() != {"shortest_edge"}:
        raise _lacks(model, f"a resize by {' and '.join(size)}")
    side = size["shortest_edge"]
    if not settings.get("crop_pct"):
        return [("img_resize_shorter", side, method)]
    if side >= CONVNEXT_SQUASHES_FROM:
        return [("img_resize", side, side, method)]
    larger = int(side / settings["crop_pct"])
    return [("img_resize_shorter", larger, method), ("img_center_crop", side, side, "down")]


def _filter(model: str, name: str) -> str:
    method = "pil_" + name.lower()
    if method not in FILTERS:
        raise _lacks(model, f"the filter {name}")
    return method


def _checked(
    model: str, steps: list[Step], pipeline: Callable[[Image.Image], Any], name: str
) -> list[Step]:
    """A library's class may read its settings in a way of its own, so it is tried on noise."""
    random = np.random.default_rng(0)
    for width, height in PROBE_SIZES:
        image = Image.fromarray(random.integers(0, 256, (height, width, 3), np.uint8))
        ours, theirs = _in_pillow(steps, image), np.asarray(pipeline(image))
        if ours is None or ours.shape != theirs.shape or not np.allclose(ours, theirs, 1e-5, 1e-5):
            raise _lacks(model, f"what {name} does to an image of {width}x{height}")
    return steps


def _in_pillow(steps: list[Step], image: Image.Image) -> NDArray[Any] | None:
    """What Ocellus makes of the image. None if that is a bad row."""
    for function, *arguments in steps[:-1]:
        if function == "img_resize":
            image = image.resize((arguments[0], arguments[1]), FILTERS[arguments[2]])
        elif function == "img_resize_shorter":
            width, height = (side * arguments[0] // min(image.size) for side in image.size)
            image = image.resize((width, height), FILTERS[arguments[1]])
        else:
            width, height, rounding = arguments
            spare = image.width - width, image.height - height
            if min(spare) < 0:
                return None
            left, top = (round(each / 2) if rounding == "even" else each // 2 for each in spare)
            image = image.crop((left, top, left + width, top + height))
    _, mean, std = steps[-1]
    return np.asarray((np.asarray(image) / 255 - mean) / std).transpose(2, 0, 1)


def _lacks(model: str, step: str) -> ValueError:
    return ValueError(
        f"The preprocessing of {model} needs {step}, which Ocellus cannot do exactly. "
        "Make the tensor with its functions, and call the model with ocellus.model"
    )
