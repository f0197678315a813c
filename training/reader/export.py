"""python -m reader.export CHECKPOINT SHARDS FOLDER calibrates the network on lines that it was not trained on, and saves it."""

import hashlib
import json
import random
import sys
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .alphabet import SIGNS, TWINS
from .batches import Batch, batch_of, groups_of
from .network import LineReader
from .sample import HEIGHT, read_shard
from .train import surprises

TEMPERATURES = [0.8 + 0.05 * step for step in range(13)]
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


def best_temperature(outputs: list[tuple[Tensor, Batch]]) -> float:
    def total(temperature: float) -> float:
        return sum(float(surprises(logits / temperature, batch).sum()) for logits, batch in outputs)

    return min(TEMPERATURES, key=total)


def report(outputs: list[tuple[Tensor, Batch]], temperature: float) -> None:
    """Prints how often a line is read without any mistake, beside how probable the network says that is."""
    rows: list[tuple[float, bool]] = []
    for logits, batch in outputs:
        paths = [path[:steps].unique_consecutive() for path, steps in zip(logits.argmax(2), batch.steps, strict=True)]
        readings = [path[path > 0] for path in paths]
        lengths = torch.tensor([len(reading) for reading in readings])
        logs = (logits / temperature).log_softmax(2).transpose(0, 1)
        stated = (-functional.ctc_loss(logs, torch.cat(readings), batch.steps, lengths, reduction="none")).exp()
        spellings = batch.spellings.split(batch.lengths.tolist())
        truths = [alphabet[spelling] for alphabet, spelling in zip(batch.alphabets, spellings, strict=True)]
        rows += zip(stated.tolist(), map(torch.equal, readings, truths), strict=True)
    print(f"{sum(right for _, right in rows)} of {len(rows)} lines are right, at a temperature of {temperature:.2f}.")
    for low, high in zip(CONFIDENCE_BANDS, CONFIDENCE_BANDS[1:], strict=False):
        band = [row for row in rows if low <= row[0] < high]
        if band:
            stated_share, right_share = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"From {low}: {len(band)} lines, {stated_share:.2%} stated, {right_share:.2%} right.")


@torch.no_grad()
def export(checkpoint: Path, shards: Path, folder: Path) -> None:
    network = LineReader().eval()
    network.load_state_dict(torch.load(checkpoint, map_location="cpu")["network"])
    samples = [sample for path in sorted(shards.glob("*.shard")) for sample in read_shard(path)]
    batches = map(batch_of, groups_of(samples, random.Random(0)))
    outputs = [(network(batch.pictures)[0], batch) for batch in batches]
    temperature = best_temperature(outputs)
    report(outputs, temperature)
    folder.mkdir(parents=True, exist_ok=True)
    weights = folder / "lines.onnx"
    torch.onnx.export(
        Calibrated(network, temperature).eval(),
        (torch.zeros(1, 1, HEIGHT, 64),),
        weights,
        input_names=["picture"],
        output_names=["classes", "marks"],
        dynamic_axes={"picture": {3: "width"}},
        dynamo=False,
    )
    about = {"sha256": hashlib.sha256(weights.read_bytes()).hexdigest(), "signs": SIGNS, "twins": TWINS}
    (folder / "lines.json").write_text(json.dumps(about, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
