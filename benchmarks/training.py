"""Our training loop against the one that a PyTorch tutorial would write.

The plain loop has the paper's model from stock `torch.nn` layers, a shuffling `DataLoader` over
clips that are already normalized floats, and AdamW as it comes. Both use the same device.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.peer import stock_model
from benchmarks.rows import Row
from lite_temporalvit.data.clips import Clips
from lite_temporalvit.data.sources import load_data
from lite_temporalvit.models.architecture import normalize
from lite_temporalvit.models.lite import PRESETS
from lite_temporalvit.profiling.latency import TimingPlan, measure, wall_clock
from lite_temporalvit.training.loop import fit
from lite_temporalvit.training.recipe import RECIPES, Recipe
from lite_temporalvit.training.store import Run


def plain_loop(clips: Clips, recipe: Recipe, device: torch.device) -> Callable[[int], float]:
    model = stock_model().network.to(device)
    optimizer = torch.optim.AdamW(
        model.parameters(), recipe.learning_rate, weight_decay=recipe.weight_decay
    )
    inputs = normalize(torch.from_numpy(clips.frames)).contiguous()
    loader = DataLoader(
        TensorDataset(inputs, torch.from_numpy(clips.labels)), recipe.batch_size, shuffle=True
    )

    def run_epoch(_: int) -> float:
        total = 0.0
        for batch, labels in loader:
            optimizer.zero_grad()
            loss = cross_entropy(model(batch.to(device)), labels.to(device))
            loss.backward()
            optimizer.step()
            total += loss.item()
        return total / len(loader)

    return run_epoch


def training_rows(clips: int = 1280, rounds: int = 3) -> Iterator[Row]:
    run = Run(PRESETS["paper"], load_data("scenes", most=(clips, 1)))
    trainer = run.new_trainer()
    loops = [plain_loop(run.data.train, run.recipe, trainer.device), trainer.run_epoch]
    plan = TimingPlan(warmup=1, runs=rounds, turn=1)
    passes = measure([(wall_clock(loop), range(rounds)) for loop in loops], plan)
    plain, ours = (1e3 * len(run.data.train) / each.median_ms for each in passes)
    arithmetic = run.provenance["arithmetic"]
    least = 2 if arithmetic == "bf16" or trainer.device.type != "cpu" else None
    detail = f"{ours:.0f} against {plain:.0f} clips/s; {trainer.device.type}, {arithmetic}"
    yield Row("training the paper's model", ours / plain, "x a plain loop", least, detail=detail)


def sharing_rows(epochs: int = 20) -> Iterator[Row]:
    """`edge`'s training loop alone, and beside a process that keeps one core busy."""
    data = load_data("scenes", most=(640, 10))
    run = Run(PRESETS["edge"], data, replace(RECIPES["edge"], epochs=epochs))

    def seconds() -> float:
        with TemporaryDirectory() as scratch:
            history = fit(run.new_trainer(), 0, Path(scratch, "checkpoint.pt"))
        return sum(each["seconds"] for each in history)

    alone = seconds()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = seconds()
        finally:
            busy.kill()
    detail = f"{beside:.1f} against {alone:.1f} s"
    yield Row("training beside a busy process", beside / alone, "x as long", most=2, detail=detail)
