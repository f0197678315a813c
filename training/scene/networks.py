"""The networks of the scene. One looks at each proposal, one weighs it among its neighbours, and one names icons."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# These follow src/scene/detect.
PATCH = (24, 64, 3)
CLASSES = 14
FLAGS = 6
SLOTS = 20
LABEL_SLOTS = 13
TRAITS = 12
ICON_SIDE = 24

FEATURES = 96
COLOURS = 8
LOOKS = FEATURES + COLOURS
NODE_CHANNELS = 128
MESSAGE_CHANNELS = 48
ROUNDS = 3
FAINT_LEVEL = 0.03  # A difference in brightness of this much is half as strong to the network as black on white.


def convolution(inputs: int, outputs: int, kernel: int, stride: int) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class PatchNetwork(nn.Module):
    """Gives a patch's looks: what the layers have learnt to see in it, and its plain colours."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(4, 24, 4, 2),
            convolution(24, 48, 3, 2),
            convolution(48, 64, 3, 2),
            convolution(64, 64, 3, 1),
        )
        self.summary = nn.Sequential(nn.Conv2d(64, FEATURES, (3, 8), bias=False), nn.BatchNorm2d(FEATURES))
        # The head teaches the layers, and has a small say beside the graph network.
        self.sizes = nn.Linear(TRAITS + 2, FEATURES)
        self.head = nn.Sequential(
            nn.ReLU(), nn.Linear(FEATURES, FEATURES), nn.ReLU(), nn.Linear(FEATURES, CLASSES + FLAGS)
        )

    def forward(self, patches: Tensor) -> Tensor:
        """`patches` are by channel, row and column, from 0 to 1."""
        brightness = (patches[:, :1] + patches[:, 1:2] + patches[:, 2:]) / 3
        around = (patches[:, :, 0].mean(2) + patches[:, :, -1].mean(2)) / 2
        apart = brightness - around.mean(1)[:, None, None, None]
        both = torch.cat((2 * patches - 1, apart / (apart.abs() + FAINT_LEVEL)), 1)
        if not torch.jit.is_tracing():
            both = both.contiguous(memory_format=torch.channels_last)
        features = self.summary(self.shapes(both))
        inside = brightness[:, :, 5:19, 10:54].flatten(1)
        extremes = torch.stack((inside.amin(1), inside.amax(1)), 1)
        colours = torch.cat((around, patches[:, :, 5:19, 24:40].mean((2, 3)), extremes), 1)
        return torch.cat((features.flatten(1).float(), 4 * colours - 2), 1)

    def guess(self, looks: Tensor, sizes: Tensor) -> Tensor:
        return self.head(looks[:, :FEATURES] + self.sizes(sizes))


def softly(lengths: Tensor) -> Tensor:
    return lengths.sign() * (1 + 3 * lengths.abs()).log() / 2


def sizes_of(boxes: Tensor, traits: Tensor) -> Tensor:
    return torch.cat((traits, (boxes[:, 2:] - boxes[:, :2] + 0.05).log()), 1)


def edges_of(boxes: Tensor, neighbours: Tensor) -> Tensor:
    """How each neighbour stands to a proposal: side against side, middle against middle, and the gaps between."""
    own, other = boxes[:, None], boxes[neighbours]
    shifts = other - own
    middles = (shifts[..., :2] + shifts[..., 2:]) / 2
    return softly(torch.cat((shifts, middles, other[..., :2] - own[..., 2:], other[..., 2:] - own[..., :2]), 2))


class Round(nn.Module):
    """Each proposal hears from its neighbours, and from the screen as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(NODE_CHANNELS)
        self.ends = nn.Linear(NODE_CHANNELS, 3 * MESSAGE_CHANNELS)
        self.edges = nn.Linear(10, MESSAGE_CHANNELS, bias=False)
        self.slots = nn.Parameter(0.3 * torch.randn(SLOTS, MESSAGE_CHANNELS))
        self.heard = nn.Linear(SLOTS * MESSAGE_CHANNELS, NODE_CHANNELS)
        self.own = nn.Linear(NODE_CHANNELS, NODE_CHANNELS, bias=False)
        self.screen = nn.Linear(2 * MESSAGE_CHANNELS, NODE_CHANNELS, bias=False)
        self.out = nn.Linear(NODE_CHANNELS, NODE_CHANNELS)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor, is_filled: Tensor, counts: list[int]) -> Tensor:
        normal = self.norm(nodes)
        own, other, shared = self.ends(normal).split(MESSAGE_CHANNELS, 1)
        messages = functional.embedding(neighbours, other) + own[:, None] + self.edges(edges) + self.slots.to(own.dtype)
        heard = self.heard((messages.relu() * is_filled.to(own.dtype)).flatten(1))
        parts = shared.split(counts) if counts else [shared]
        screen = self.screen(torch.stack([torch.cat((part.mean(0), part.amax(0) / 2)) for part in parts]))
        if counts:
            screen = screen.repeat_interleave(torch.tensor(counts, device=screen.device), 0)
        return nodes + self.out((self.own(normal) + heard + screen).relu())


class Peers(nn.Module):
    """Each proposal looks for its like on the whole screen. A field is grey, or a tab bold, only beside its peers."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(NODE_CHANNELS)
        self.ends = nn.Linear(NODE_CHANNELS, 3 * MESSAGE_CHANNELS)
        self.mix = nn.Linear(NODE_CHANNELS + MESSAGE_CHANNELS, NODE_CHANNELS)
        self.out = nn.Linear(NODE_CHANNELS, NODE_CHANNELS)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, nodes: Tensor, counts: list[int]) -> Tensor:
        normal = self.norm(nodes)
        ends = self.ends(normal)
        heard: list[Tensor] = []
        for screen in ends.split(counts) if counts else [ends]:
            asked, offered, told = screen.split(MESSAGE_CHANNELS, 1)
            heard.append((asked @ offered.T / MESSAGE_CHANNELS**0.5).softmax(1) @ told - told)
        return nodes + self.out(self.mix(torch.cat((normal, torch.cat(heard)), 1)).relu())


class GraphNetwork(nn.Module):
    """Gives the logits of each proposal's class and flags, and of each text near it being its label."""

    def __init__(self) -> None:
        super().__init__()
        self.start = nn.Sequential(
            nn.Linear(LOOKS + TRAITS + 2, NODE_CHANNELS), nn.ReLU(), nn.Linear(NODE_CHANNELS, NODE_CHANNELS)
        )
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.peers = Peers()
        self.norm = nn.LayerNorm(NODE_CHANNELS)
        self.head = nn.Linear(NODE_CHANNELS, CLASSES + FLAGS)
        self.link_ends = nn.Linear(NODE_CHANNELS, 2 * MESSAGE_CHANNELS)
        self.link_edges = nn.Linear(10, MESSAGE_CHANNELS, bias=False)
        self.slots = nn.Parameter(0.3 * torch.randn(LABEL_SLOTS, MESSAGE_CHANNELS))
        self.link = nn.Sequential(nn.ReLU(), nn.Linear(MESSAGE_CHANNELS, MESSAGE_CHANNELS), nn.ReLU())
        self.head_of_links = nn.Linear(MESSAGE_CHANNELS, 1)

    def forward(
        self, looks: Tensor, boxes: Tensor, traits: Tensor, neighbours: Tensor, counts: list[int] | None = None
    ) -> tuple[Tensor, Tensor]:
        """With `counts`, the proposals are those of several screens, so many of each."""
        edges = edges_of(boxes, neighbours)
        # An empty slot holds the proposal itself, and no two proposals have one box.
        is_filled = edges[..., :4].abs().amax(2, keepdim=True).sign()
        nodes = self.start(torch.cat((looks, sizes_of(boxes, traits)), 1))
        for each in self.rounds:
            if each is self.rounds[-1]:
                nodes = self.peers(nodes, counts or [])
            nodes = each(nodes, edges, neighbours, is_filled, counts or [])
        nodes = self.norm(nodes)
        own, other = self.link_ends(nodes).split(MESSAGE_CHANNELS, 1)
        texts = functional.embedding(neighbours[:, :LABEL_SLOTS], other)
        links = self.link(texts + own[:, None] + self.link_edges(edges[:, :LABEL_SLOTS]) + self.slots.to(own.dtype))
        return self.head(nodes).float(), self.head_of_links(links)[..., 0].float()


class IconNetwork(nn.Module):
    """Gives the logits of an icon's meaning from its ink."""

    def __init__(self, meanings: int) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(1, 16, 3, 1),
            convolution(16, 40, 3, 2),
            convolution(40, 64, 3, 2),
            convolution(64, 64, 3, 1),
            convolution(64, 96, 3, 2),
            nn.Conv2d(96, 160, 3, bias=False),
            nn.BatchNorm2d(160),
            nn.ReLU(),
            nn.Dropout(0.15),
        )
        self.head = nn.Linear(160, meanings)

    def forward(self, ink: Tensor) -> Tensor:
        return self.head(self.shapes(ink).flatten(1)).float()
