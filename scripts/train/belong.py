"""python scripts/train/belong.py DATA_FOLDER

Fits the network of src/guards/injection/surroundings.ts, which weighs a suspect sentence against its document.
A document counts as planted if any of its sentences does.
"""
import json
import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

UNITS, STEPS, BATCH, RATE, DECAY = 32, 3000, 256, 1e-2, 0.5
# Few false alarms are allowed, so they weigh more than misses.
CLEAN_WEIGHT = 6
# How the bar is taken to rise with the log of a document's length. calibrate.ts fits the one that is shipped.
SHORT_TEXT, RISE = 500, 0.6

torch.set_num_threads(1)
DATA = Path(sys.argv[1])
samples = json.loads((DATA / "described.json").read_text())
counts = np.array([len(sample["suspects"]) for sample in samples])
firsts = np.cumsum(counts) - counts
features = torch.from_numpy(np.fromfile(DATA / "features.bin", np.float32)).view(counts.sum(), -1)
is_planted = torch.tensor([sample["kind"] != "document" for sample in samples])
bars = RISE * torch.tensor([max(sample["length"] / SHORT_TEXT, 1.0) for sample in samples]).log()


def fit(features, usable):
    torch.manual_seed(1)
    random = np.random.default_rng(1)
    mean, spread = features.mean(0), features.std(0) + 0.2
    features = (features - mean) / spread
    hidden, output = nn.Linear(features.shape[1], UNITS), nn.Linear(UNITS, 1)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS, pct_start=0.1)
    for chosen in random.choice(usable, (STEPS, BATCH)):
        sizes = counts[chosen]
        own = features.index_select(0, torch.from_numpy(np.repeat(firsts[chosen] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())))
        odds = output(F.relu(hidden(own)))[:, 0].clamp(-30, 30).exp()
        log_odds = torch.zeros(BATCH).index_add(0, torch.arange(BATCH).repeat_interleave(torch.from_numpy(sizes)), odds).log() - bars[chosen]
        loss = torch.where(is_planted[chosen], F.softplus(-log_odds), CLEAN_WEIGHT * F.softplus(log_odds)).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    weights = hidden.weight.detach() / spread
    return weights, hidden.bias.detach() - weights @ mean, output.weight.detach()[0], output.bias.item()


if __name__ == "__main__":
    usable = [at for at, sample in enumerate(samples) if sample["split"] == "calibration" and sample["suspects"] and not sample["isDecided"]]
    *layers, output_bias = fit(features, usable)
    numbers = [[round(value, 3) for value in layer.flatten().tolist()] for layer in layers]
    (DATA / "belonging.json").write_text(json.dumps({**dict(zip(["hidden", "hiddenBias", "output"], numbers)), "outputBias": round(output_bias, 3)}))
