"""python -m scene.export FOLDER WEIGHTS saves those networks of the scene that FOLDER has, and the hashes."""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import Tensor, nn

from .networks import CLASSES, ICON_SIDE, LOOKS, GraphNetwork, IconNetwork, PatchNetwork, sizes_of
from .train import load
from .train_icons import as_on_screen
from .train_icons import load as load_icons

RANGE_SAMPLES = 2000
PATCH_SHARE = 0.25  # Of the logits. What a proposal looks like by itself steadies the graph in a new layout.
NAMES = ("patches", "graph", "icons")


class Patches(nn.Module):
    """Takes patches as Deskhand cuts them: levels from 0 to 255, by row, column and channel.

    They come as floats. ONNX Runtime's cast is one huge WebAssembly function, which V8 needs 200 MB to compile.
    """

    def __init__(self, network: PatchNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, patches: Tensor) -> Tensor:
        return self.network(patches.permute(0, 3, 1, 2) / 255)


class Graph(nn.Module):
    """Gives probabilities."""

    def __init__(self, network: GraphNetwork, patches: PatchNetwork) -> None:
        super().__init__()
        self.network = network
        self.patches = patches

    def forward(self, looks: Tensor, boxes: Tensor, traits: Tensor, neighbours: Tensor) -> tuple[Tensor, ...]:
        logits, links = self.network(looks, boxes, traits, neighbours)
        logits = (1 - PATCH_SHARE) * logits + PATCH_SHARE * self.patches.guess(looks, sizes_of(boxes, traits))
        return logits[:, :CLASSES].softmax(1), logits[:, CLASSES:].sigmoid(), links.sigmoid()


class Samples(CalibrationDataReader):
    """From these, the quantiser takes the range of each layer's values."""

    def __init__(self, name: str, samples: Tensor) -> None:
        self.inputs = iter([{name: batch.numpy()} for batch in samples.split(100)])

    def get_next(self) -> dict[str, NDArray[np.generic]] | None:
        return next(self.inputs, None)


def save(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: {0: "count"} for name in inputs},
        dynamo=False,
    )


def save_in_bytes(network: nn.Module, name: str, samples: Tensor, output: str, path: Path) -> None:
    """With 8-bit convolutions, which WebAssembly runs twice as fast."""
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder) / "full.onnx"
        save(network, {name: samples[:2]}, [output], full)
        quantize_static(
            full,
            path,
            Samples(name, samples),
            QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu"],
            per_channel=True,
            activation_type=QuantType.QUInt8,
        )


def restore(network: nn.Module, checkpoint: Path) -> None:
    network.load_state_dict(torch.load(checkpoint, map_location="cpu")["network"])


def export_controls(folder: Path, weights: Path) -> None:
    patch_network = PatchNetwork()
    graph_network = GraphNetwork()
    restore(patch_network, folder / "patches.pt")
    restore(graph_network, folder / "graph.pt")
    patches, screens = load(folder / "tuning")
    drawn = patches[torch.randint(len(patches), (RANGE_SAMPLES,))].float()
    save_in_bytes(Patches(patch_network), "patches", drawn, "looks", weights / "patches.onnx")
    screen = screens[0]
    inputs = {
        "looks": torch.zeros(len(screen.boxes), LOOKS),
        "boxes": screen.boxes,
        "traits": screen.traits,
        "neighbours": screen.neighbours.int(),
    }
    save(Graph(graph_network, patch_network), inputs, ["classes", "flags", "links"], weights / "graph.onnx")


def export_icons(folder: Path, weights: Path) -> None:
    ink, meanings = load_icons(folder)
    network = IconNetwork(int(meanings.max()) + 1)
    restore(network, folder / "icons.pt")
    icons = as_on_screen(ink[torch.randint(len(ink), (RANGE_SAMPLES,))]).view(-1, 1, ICON_SIDE, ICON_SIDE)
    save_in_bytes(nn.Sequential(network, nn.Softmax(1)), "ink", icons, "meanings", weights / "icons.onnx")


@torch.no_grad()
def export(folder: Path, weights: Path) -> None:
    torch.manual_seed(0)
    if (folder / "graph.pt").exists():
        export_controls(folder, weights)
    if (folder / "icons.pt").exists():
        export_icons(folder, weights)
    digests = {name: hashlib.sha256((weights / f"{name}.onnx").read_bytes()).hexdigest() for name in NAMES}
    (weights / "scene.json").write_text(json.dumps(digests, indent=2) + "\n")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
