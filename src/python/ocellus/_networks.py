"""Loads pretrained networks in a model's process. It is pickled whole, so it imports no Ocellus."""

import os
from collections.abc import Callable, Sequence
from typing import Any

TYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16"}

Function = Callable[[Any], Any]


def of_timm(place: str, top: int | None, type: str) -> Function:
    import timm

    name = ("local-dir:" if os.path.isabs(place) else "hf-hub:") + place
    network: Any = timm.create_model(name, pretrained=True)
    if top is None:
        network.reset_classifier(0)
        return _runner(network, network, type)
    if not network.num_classes:
        raise ValueError(f"{place} has no classifier")
    return _ranker(_runner(network, network, type), _timm_labels(network), top, False)


def of_transformers(place: str, top: int | None, type: str, trusted: bool) -> Function:
    from transformers import AutoModel, AutoModelForImageClassification

    kind: Any = AutoModel if top is None else AutoModelForImageClassification
    network, report = kind.from_pretrained(
        place, trust_remote_code=trusted, output_loading_info=True
    )
    # Transformers fills what a checkpoint lacks with random numbers.
    missing = sorted(report["missing_keys"])
    has_pooler = not any(name.startswith("pooler.") for name in missing)
    if missing := [name for name in missing if top or not name.startswith("pooler.")]:
        raise ValueError(f"{place} has no weights for {', '.join(missing[:4])}")
    if top is None and any(
        name.startswith("visual_projection") for name in report["unexpected_keys"]
    ):
        raise ValueError(f"{network.__class__.__name__} would leave out the projection of {place}")
    if top is None:
        return _runner(network, lambda pixels: _pooled(network, pixels, has_pooler), type)
    config = network.config
    labels = [config.id2label[number] for number in range(config.num_labels)]
    are_independent = config.problem_type == "multi_label_classification" or len(labels) == 1
    logits = _runner(network, lambda pixels: network(pixel_values=pixels).logits, type)
    return _ranker(logits, labels, top, are_independent)


def _pooled(network: Any, pixels: Any, has_pooler: bool) -> Any:
    outputs = getattr(network, "get_image_features", network)(pixel_values=pixels)
    if not has_pooler:
        # ViT's classifiers are saved without a pooler, and read the class token themselves.
        return outputs.last_hidden_state[:, 0]
    if getattr(outputs, "pooler_output", None) is None:
        raise ValueError(f"{type(network).__name__} gives no pooled features")
    return outputs.pooler_output.flatten(1)


def _timm_labels(network: Any) -> list[str]:
    from timm.data import ImageNetInfo, infer_imagenet_subset

    numbers = range(network.num_classes)
    if names := network.pretrained_cfg.get("label_names"):
        return [str(names[str(n) if isinstance(names, dict) else n]) for n in numbers]
    if subset := infer_imagenet_subset(network):
        return list(map(ImageNetInfo(subset).index_to_description, numbers))
    return [f"LABEL_{number}" for number in numbers]


def _runner(network: Any, forward: Function, type: str) -> Function:
    import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    # PyTorch's convolutions would drop 13 bits of f32, which changes the order of close classes.
    torch.backends.cudnn.allow_tf32 = False
    network.eval().to(device, getattr(torch, TYPES[type]))

    def run(batch: Any) -> Any:
        with torch.inference_mode():
            pixels = torch.from_dlpack(batch).to(device)
            return forward(pixels.contiguous(memory_format=torch.channels_last)).float()

    return run


def _ranker(logits: Function, labels: Sequence[str], top: int, are_independent: bool) -> Function:
    def run(batch: Any) -> list[list[tuple[str, float]]]:
        scores = logits(batch).sigmoid() if are_independent else logits(batch).softmax(1)
        best, numbers = (each.tolist() for each in scores.topk(min(top, len(labels))))
        return [
            [(labels[number], score) for number, score in zip(*row, strict=True)]
            for row in zip(numbers, best, strict=True)
        ]

    return run
