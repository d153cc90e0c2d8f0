"""What users have today: the paper's model from stock layers, in INT8 or in the usual loop."""

from collections import deque
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quant_pre_process, quantize_static
from torch import nn
from torch.nn.functional import interpolate

from lite_temporalvit.deploy.graphs import export_onnx
from lite_temporalvit.deploy.int8 import Inputs
from lite_temporalvit.models.architecture import PixelModel
from lite_temporalvit.models.lite import PRESETS
from lite_temporalvit.profiling.latency import Reader
from lite_temporalvit.runtime.backends import Backend, OnnxRuntime, OpenVino


def stock_model() -> PixelModel:
    """The paper's model with torch's own pooling and encoder layers in place of ours."""
    config = PRESETS["paper"]
    model = PixelModel(config)
    network: Any = model.network
    layer = nn.TransformerEncoderLayer(
        config.width, config.heads, config.feedforward, config.dropout, "gelu", batch_first=True
    )
    network.pool = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten())
    network.encoder = nn.TransformerEncoder(layer, config.layers)
    return model


_PRODUCTS = ["Conv", "Relu", "MatMul", "Gemm"]
_OPERATORS = {
    "products only": _PRODUCTS,
    "most operators": [*_PRODUCTS, "Add", "GlobalAveragePool", "Reshape", "Transpose"],
}


def peers(clips: np.ndarray) -> dict[str, Backend]:
    """The peer gets every advantage: two ways of quantizing, both runtimes, and our wrappers."""
    engines: dict[str, Backend] = {}
    with TemporaryDirectory() as scratch:
        shaped = Path(scratch) / "shaped.onnx"
        quantized = Path(scratch) / "quantized.onnx"
        quant_pre_process(
            onnx.load_from_string(export_onnx(stock_model())), shaped, skip_symbolic_shape=True
        )
        for name, operators in _OPERATORS.items():
            settings = {
                "per_channel": True,
                "reduce_range": True,
                "activation_type": QuantType.QUInt8,
            }
            quantize_static(
                shaped,
                quantized,
                Inputs({"clip": clip[None]} for clip in clips),
                op_types_to_quantize=operators,
                **settings,
            )
            engines[f"onnxruntime, {name}"] = OnnxRuntime(quantized.read_bytes(), threads=1)
            if find_spec("openvino"):
                engines[f"openvino, {name}"] = OpenVino(quantized.read_bytes(), 1, "int8")
    return engines


def usual_loop(video: Path) -> Reader:
    """Decode, convert to full-size RGB, resize, and run the stock model on each window."""
    model = stock_model().eval()

    @torch.inference_mode()
    def read(reached: Callable[[int], object]) -> None:
        window: deque[torch.Tensor] = deque(maxlen=model.architecture.frames)
        with av.open(video) as container:
            container.streams.video[0].thread_type = "AUTO"
            for number, image in enumerate(container.decode(video=0)):
                pixels = torch.from_numpy(image.to_ndarray(format="rgb24"))[None].permute(
                    0, 3, 1, 2
                )
                small = interpolate(
                    pixels, model.architecture.size, mode="bilinear", antialias=True
                )
                window.append(small[0].permute(1, 2, 0))
                if len(window) == window.maxlen:
                    model(torch.stack(list(window))[None]).softmax(dim=1)
                    reached(number)

    return read
