"""CUDA graph replay against eager PyTorch. This GPU's profile goes in results/hardware."""

from collections.abc import Iterator
from pathlib import Path

import torch

from benchmarks.rows import Row
from lite_temporalvit.jobs.bench import briefly_trained_model, profile_machine
from lite_temporalvit.profiling.hardware import Effort, Profile, save_profile


def judged(profile: Profile) -> Iterator[Row]:
    half = {row["backend"]: row for row in profile["rows"] if row["precision"] == "fp16"}
    graph = half["cuda-graph"]
    on_gpu = graph["gpu_median_ms"]
    speed_up = half["torch-cuda"]["gpu_median_ms"] / on_gpu
    yield Row("FP16 replay, by CUDA events", speed_up, "x eager", least=5)
    most = 0.15 if "H100" in graph["gpu"] else None  # the bound says nothing of another card
    detail = f"{graph['median_ms']:.3f} ms with the copies"
    yield Row(f"FP16 replay on {graph['gpu']}", on_gpu, "ms", most=most, detail=detail)


def gpu_rows() -> Iterator[Row]:
    """Nothing without a GPU. Loading holds each back end to the CPU's logits."""
    if not torch.cuda.is_available():
        return
    with briefly_trained_model() as model:
        profile = profile_machine(model, Effort(), "scenes")
    save_profile(profile, Path("results/hardware"))
    if failed := {why for name, why in profile["absent"].items() if "cuda" in name}:
        raise RuntimeError("; ".join(failed))
    yield from judged(profile)
