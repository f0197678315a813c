"""The training loop that the networks of the scene share."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from .muon import Muon

MUON_RATE = 0.012
ADAM_RATE = 0.003
WEIGHT_DECAY = 0.03
CONTINUED_SHARE = 0.3  # Of the rates, for a network that has been trained before.
WARM_UP_STEPS = 100
COOLING_SHARE = 0.8  # Of the steps, over which the rate falls to nothing.
REPORT_STEPS = 500

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HAS_BFLOAT16 = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()


def quickly() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16)


def fit(network: nn.Module, loss_at: Callable[[], Tensor], steps: int, checkpoint: Path, start: Path | None) -> None:
    """Goes on from `checkpoint` if that exists, or else from the weights of `start`."""
    torch.set_flush_denormal(True)
    named = list(network.to(DEVICE).train().named_parameters())
    matrices = {name: weight for name, weight in named if weight.ndim > 1 and not name.startswith(("head", "slots"))}
    others = [weight for name, weight in named if name not in matrices]
    muon = Muon(matrices.values(), MUON_RATE, WEIGHT_DECAY, torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    optimisers = (muon, torch.optim.AdamW(others, ADAM_RATE, (0.9, 0.98), 1e-8, 0))
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    elif start:
        network.load_state_dict(torch.load(start)["network"])
    torch.manual_seed(done)
    losses: list[float] = []
    for step in range(done, steps):
        loss = loss_at()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        share = min((step + 1) / WARM_UP_STEPS, 1, (steps - step) / (COOLING_SHARE * steps))
        for optimiser, rate in zip(optimisers, (MUON_RATE, ADAM_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * share * (CONTINUED_SHARE if start else 1)
            optimiser.step()
            optimiser.zero_grad()
        losses.append(loss.item())
        if (step + 1) % REPORT_STEPS == 0 or step + 1 == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            partial = checkpoint.with_suffix(".partial")
            torch.save({"network": network.state_dict(), "optimisers": states, "step": step + 1}, partial)
            partial.rename(checkpoint)
            mean = sum(losses) / len(losses)
            print(f"Step {step + 1}: loss {mean:.4f}, after {time.process_time():.0f} CPU seconds.", flush=True)
            losses.clear()
    network.eval()
