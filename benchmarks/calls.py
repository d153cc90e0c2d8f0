"""One call's time, for a fresh clip and for a stream's step, against the peer's for a clip."""

from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from benchmarks.peer import peers
from benchmarks.rows import Row
from lite_temporalvit import EdgeConfig, LiteConfig, load
from lite_temporalvit.data.generated.scenes import generate_scenes
from lite_temporalvit.jobs.bench import briefly_trained_model
from lite_temporalvit.profiling.latency import TimingPlan, measure, wall_clock

# Each model, and how many times the peer's speed it should reach for a clip and for a step.
# They are trained for a moment only, since speed does not depend on the weights.
_MODELS = {
    "paper": (LiteConfig(), 1 / 1.1, 2),
    "edge": (EdgeConfig(), 4, 8),
    "edge without motion input": (EdgeConfig(motion=False), 4, 8),
}


def call_rows(runs: int = 5000) -> Iterator[Row]:
    clips = generate_scenes(128).clips.frames[:]
    rivals = peers(clips[:16])
    contenders = {name: (wall_clock(each.probabilities), clips) for name, each in rivals.items()}
    with ExitStack() as scratch:
        for name, (config, *_) in _MODELS.items():
            model = load(scratch.enter_context(briefly_trained_model(config)), "int8")
            contenders[f"{name}, a fresh clip"] = (wall_clock(model.predict), clips)
            step = wall_clock(model.stream().push)
            contenders[f"{name}, a stream step"] = (step, np.concatenate(clips))
    measured = measure(list(contenders.values()), TimingPlan(warmup=runs // 25, runs=runs))
    times = dict(zip(contenders, measured, strict=True))
    peer, fastest = min((times[name].median_ms, name) for name in rivals)
    yield Row("the peer, a fresh clip", peer, "ms", detail=fastest)
    for name, (_, *bounds) in _MODELS.items():
        for what, least in zip(("a fresh clip", "a stream step"), bounds, strict=True):
            ours = times[f"{name}, {what}"]
            detail = f"{ours.median_ms:.3f} ms; p99 {ours.p99_ms / ours.median_ms:.1f}x that"
            yield Row(f"{name}, {what}", peer / ours.median_ms, "x the peer", least, detail=detail)
