"""python -m reader.export CHECKPOINT SHARDS FOLDER calibrates the network on new lines, and saves it."""

import hashlib
import json
import random
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import Tensor, nn
from torch.nn import functional

from .alphabet import SIGNS, TWINS
from .batches import batch_of, groups_of
from .network import LineReader
from .sample import HEIGHT, ZERO_LEVEL, Sample, read_shard
from .train import softened, surprises

TEMPERATURES = [0.8 + 0.05 * step for step in range(13)]
FITTED_LINES = 3000  # The temperature is fitted on these, and judged on the rest.
RANGE_LINES = 300
CONFIDENCE_BANDS = (0, 0.5, 0.9, 0.99, 0.999, 1.001)


class Calibrated(nn.Module):
    """The network with probabilities for its outputs."""

    def __init__(self, network: LineReader, temperature: float) -> None:
        super().__init__()
        self.network = network
        self.temperature = temperature

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        classes, marks = self.network(picture)
        return (classes / self.temperature).softmax(2), marks.sigmoid()


def inputs_of(sample: Sample) -> dict[str, NDArray[np.float32]]:
    return {"picture": sample.picture[None, None] / np.float32(ZERO_LEVEL)}


class Pictures(CalibrationDataReader):
    """From these, the quantiser takes the range of each layer's values."""

    def __init__(self, samples: list[Sample]) -> None:
        self.inputs = map(inputs_of, samples)

    def get_next(self) -> dict[str, NDArray[np.float32]] | None:
        return next(self.inputs, None)


def save(network: Calibrated, samples: list[Sample], path: Path) -> None:
    """With 8-bit convolutions, which WebAssembly runs twice as fast."""
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder) / "full.onnx"
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 1, HEIGHT, 64),),
            full,
            input_names=["picture"],
            output_names=["classes", "marks"],
            dynamic_axes={"picture": {3: "width"}},
            dynamo=False,
        )
        quantize_static(
            full,
            path,
            Pictures(samples[:RANGE_LINES]),
            QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Add", "Relu"],
            # In 8 bits, the logits would be too coarse to tell close rivals apart.
            nodes_to_exclude=["/network/head/Add"],
            per_channel=True,
            activation_type=QuantType.QUInt8,
        )


def best_temperature(network: LineReader, samples: list[Sample]) -> float:
    outputs = [(network(batch.pictures)[0], batch) for batch in map(batch_of, groups_of(samples, random.Random(0)))]

    def total(temperature: float) -> float:
        return sum(float(softened(surprises(logits / temperature, batch))) for logits, batch in outputs)

    return min(TEMPERATURES, key=total)


def report(weights: Path, samples: list[Sample]) -> None:
    """Prints how often the saved network reads a line without any mistake, beside how probable it says that is."""
    session = InferenceSession(weights)
    rows: list[tuple[float, bool]] = []
    for sample in samples:
        classes = torch.from_numpy(session.run(["classes"], inputs_of(sample))[0][0])
        path = classes.argmax(1).unique_consecutive()
        reading = path[path > 0]
        surprise = functional.ctc_loss(classes.log(), reading, [len(classes)], [len(reading)], reduction="sum")
        rows.append((float((-surprise).exp()), reading.tolist() == sample.classes))
    print(f"{sum(right for _, right in rows)} of {len(rows)} lines are right.")
    for low, high in pairwise(CONFIDENCE_BANDS):
        band = [row for row in rows if low <= row[0] < high]
        if band:
            stated_share, right_share = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"From {low}: {len(band)} lines, {stated_share:.2%} stated, {right_share:.2%} right.")


@torch.no_grad()
def export(checkpoint: Path, shards: Path, folder: Path) -> None:
    network = LineReader().eval()
    network.load_state_dict(torch.load(checkpoint, map_location="cpu")["network"])
    samples = [sample for path in sorted(shards.glob("*.shard")) for sample in read_shard(path)]
    temperature = best_temperature(network, samples[:FITTED_LINES])
    print(f"The temperature is {temperature:.2f}.")
    folder.mkdir(parents=True, exist_ok=True)
    weights = folder / "lines.onnx"
    save(Calibrated(network, temperature), samples, weights)
    report(weights, samples[FITTED_LINES:])
    digest = hashlib.sha256(weights.read_bytes() + "\n".join(SIGNS).encode())
    about = {"sha256": digest.hexdigest(), "signs": SIGNS, "twins": TWINS}
    (folder / "lines.json").write_text(json.dumps(about, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
