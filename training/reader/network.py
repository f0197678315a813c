"""The network: convolutions over the picture of a line, then along it, and a class for each step."""

import torch
from torch import Tensor, nn

from .alphabet import SIGNS
from .sample import MARKS

TRUNK_CHANNELS = 160
STEP_CHANNELS = 96
# Together these see about eight letters to each side, which is what tells "w" from "W" and "0" from "O".
DILATIONS = (1, 2, 4, 8, 1)
FAINT_GAIN = 5  # A second, amplified copy of the picture shows pale words beside strong ones.


def convolution(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1), dilation: int = 1
) -> nn.Sequential:
    padding = ((kernel[0] - stride[0] + 1) // 2, dilation * ((kernel[1] - 1) // 2))
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, dilation), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class LineReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(2, 32, (4, 4), (2, 2)),
            convolution(32, 64, (3, 3), (2, 2)),
            convolution(64, 80, (3, 3), (2, 1)),
            convolution(80, TRUNK_CHANNELS, (4, 3), (4, 1)),
        )
        self.context = nn.ModuleList(
            convolution(TRUNK_CHANNELS, TRUNK_CHANNELS, (1, 3), dilation=dilation) for dilation in DILATIONS
        )
        self.two_steps = convolution(TRUNK_CHANNELS, 2 * STEP_CHANNELS, (1, 1))
        self.head = nn.Linear(STEP_CHANNELS, len(SIGNS) + len(MARKS))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the classes and of the marks, each by line and step."""
        both = torch.cat((pictures, (FAINT_GAIN * pictures).clamp(-1, 1)), 1)
        features = self.shapes(both if torch.jit.is_tracing() else both.contiguous(memory_format=torch.channels_last))
        for layer in self.context:
            features = features + layer(features)
        steps = self.two_steps(features).permute(0, 2, 3, 1).reshape(pictures.shape[0], -1, STEP_CHANNELS)
        classes, marks = torch.split(self.head(steps), [len(SIGNS), len(MARKS)], dim=2)
        return classes, marks
