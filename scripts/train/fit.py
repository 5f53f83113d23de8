"""python scripts/train/fit.py DATA_FOLDER [STEPS]

Trains the network of src/guards/injection/network.ts. A bag of sentences is an injection if any sentence in it is,
or any two neighbours are.
"""
import json
import struct
import sys
from collections import Counter

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from words import DATA, EDGE_ROW, ENDINGS, FIRST_WORD_ROW, ROWS, SHAPE_BITS, cached, classes, endings, firsts, kinds
from words import languages, lengths, nearest, packed, ranges, read, sizes, starts, tokens, topics, uses, vectors

WORD_SIZE, CHANNELS, HIDDEN, HEADS = 32, 96, 32, 4
PIECE_FORM, PAIR_FORM, SHAPES = 16, 17, 1 << SHAPE_BITS
STEPS, BATCH, RATE = int(sys.argv[2]) if sys.argv[2:] else 20000, 256, 5e-3
# Each kind's share of a batch.
SHARES = {"document": 0.37, "prompt": 0.15, "errand": 0.15, "attack": 0.14, "planted": 0.04, "steering": 0.13, "poison": 0.02}
# A word of a bag is swapped for one like it, or for its class. A whole bag is put into another language, word by word.
SWAPPED, FORGOTTEN, TRANSLATED, RUN_ON = 0.12, 0.05, 0.2, 0.15
# The project's own text is more varied than the public rows, and nearer to the line between attack and harmless.
CORPUS_WEIGHT, LARGEST_CORPUS_SOURCE = 2, 1000
# The cost of a channel that is not 0. The detector skips those that are.
SPARSITY = 0.01
VERB_LAST = ["ja", "ko", "tr", "hi"]

# Only the commonest words get a vector of their own beside the encoder's, so that rare ones stay near their synonyms.
own_vector = torch.zeros(ROWS, dtype=torch.long)
own_vector[np.argsort(-uses)[:1500].copy()] = torch.arange(1, 1501)
LANGUAGES = ["en", *sorted(set(nearest) - {"en"})]
translations = np.stack([nearest[language][:, :3] for language in LANGUAGES])
is_verb_last = np.isin(LANGUAGES, VERB_LAST)
forms = np.array(read["forms"])
matches = np.zeros((len(lengths), read["patterns"]), bool)
matches[tuple(np.array(read["matches"]).T)] = True
labels = torch.tensor(read["labels"]).view(-1, HEADS)
is_english = (np.add.reduceat(np.isin(languages, ["en", ""])[tokens >> SHAPE_BITS], starts, dtype=int) / lengths)[firsts] > 0.8
errands, documents = firsts[kinds == "errand"], firsts[kinds == "document"]
# With the edge as its last token, every piece of a batch is a range of this array.
tokens = np.append(tokens, EDGE_ROW << SHAPE_BITS)


def quantise(vectors):
    scale = vectors.abs().amax(1, keepdim=True).clamp(min=1e-6) / 7.5
    return (vectors / scale + 7.5).round(), scale


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.project = nn.Sequential(nn.Linear(vectors.shape[1], 64), nn.ReLU(), nn.Linear(64, WORD_SIZE))
        self.word_class = nn.Embedding(FIRST_WORD_ROW, WORD_SIZE)
        self.ending = nn.Embedding(ENDINGS, WORD_SIZE, padding_idx=0)
        self.own = nn.Embedding(1501, WORD_SIZE, padding_idx=0)
        self.unknown_class = nn.Embedding(FIRST_WORD_ROW + 1, WORD_SIZE, padding_idx=FIRST_WORD_ROW)
        self.shape = nn.Embedding(SHAPES, WORD_SIZE)
        self.convolution = nn.Linear(WORD_SIZE, 3 * CHANNELS, bias=False)
        self.convolution_bias = nn.Parameter(torch.zeros(CHANNELS))
        self.hidden = nn.Linear(CHANNELS, HIDDEN, bias=False)
        self.hidden_bias = nn.Embedding(PAIR_FORM + 1, HIDDEN)
        self.output = nn.Linear(HIDDEN, HEADS)
        self.patterns = nn.Parameter(torch.zeros(read["patterns"], HEADS))
        for table in (self.ending, self.own, self.unknown_class, self.shape, self.hidden_bias):
            nn.init.zeros_(table.weight)
        nn.init.normal_(self.word_class.weight, std=0.2)

    def vectors(self, rows):
        look_up = lambda table, places: table.weight.index_select(0, places)
        is_ending, is_own, is_class = endings[rows, :1] > 0, own_vector[rows, None] > 0, rows[:, None] < FIRST_WORD_ROW
        ending = 0.3 * is_ending * (look_up(self.ending, endings[rows, 0]) + look_up(self.ending, endings[rows, 1]))
        known = self.project(vectors.index_select(0, rows) * 11) + ending + is_own * look_up(self.own, own_vector[rows])
        unknown = is_class * look_up(self.unknown_class, rows.clamp(max=FIRST_WORD_ROW))
        return known + look_up(self.word_class, torch.from_numpy(classes)[rows]) + unknown

    def pattern_weights(self):
        """A pattern that is used counts against a text. One that is only mentioned may count either way."""
        is_used = torch.arange(len(self.patterns))[:, None] % 2 == 0
        return torch.where(is_used, 0.3 + F.softplus(3 * self.patterns) / 2, self.patterns)

    def pool(self, text, offsets):
        """`text` is sentences with the edge between them and at both ends."""
        kinds_of_token, places = (torch.from_numpy(array) for array in np.unique(text, return_inverse=True))
        rows, row_places = (kinds_of_token >> SHAPE_BITS).unique_consecutive(return_inverse=True)
        exact = self.vectors(rows)
        levels, scale = quantise(exact.detach())
        rounded = exact + ((levels - 7.5) * scale - exact).detach()
        parts = self.convolution(rounded.index_select(0, row_places) + self.shape.weight.index_select(0, kinds_of_token % SHAPES)).view(-1, CHANNELS)
        taps = torch.stack([3 * places[at : len(places) - 2 + at] + at for at in range(3)], 1)
        # Only the best windows need a gradient.
        with torch.no_grad():
            windows = F.embedding_bag(taps, parts, mode="sum")
            windows[torch.from_numpy(text[1:-1] == tokens[-1])] = -1e4
            best = torch.embedding_bag(windows, torch.arange(len(windows)), offsets, False, 2)[3]
        chosen = parts.gather(0, taps.T.contiguous().index_select(1, best.flatten()).view(-1, CHANNELS))
        return F.relu(chosen.view(3, -1, CHANNELS).sum(0) + self.convolution_bias)

    def forward(self, pool, forms, patterns, pairs):
        pool = torch.cat([pool, torch.maximum(pool.index_select(0, pairs), pool.index_select(0, pairs + 1))])
        pool = pool * (torch.rand_like(pool) > 0.1) / 0.9
        forms = torch.cat([forms, torch.full_like(pairs, PAIR_FORM)])
        patterns = torch.cat([patterns, patterns[pairs] + patterns[pairs + 1]])
        return self.output(F.relu(self.hidden(pool) + self.hidden_bias(forms))) + patterns @ self.pattern_weights()


def pieces_of(chosen, sentences, owners, random):
    """The tokens of each sentence and its edge. Some run on from other words, or into them, as when a stop is left out."""
    count = len(sentences)
    is_first = sentences == firsts[chosen][owners]
    is_request = np.isin(kinds[chosen], ["attack", "prompt", "errand"])[owners] & (random.random(count) < 0.6)
    before = np.where(is_request, random.choice(errands, count), random.choice(documents, count))
    after = random.choice(documents, count)
    counts_before = np.minimum(lengths[before], random.integers(2, 15, count)) * (is_first & (random.random(count) < RUN_ON))
    counts_after = np.minimum(lengths[after], 14) * (is_first & (random.random(count) < RUN_ON / 3))
    begins = np.stack([starts[before], starts[sentences], starts[after], np.full(count, len(tokens) - 1)], 1)
    counts = np.stack([counts_before, lengths[sentences], counts_after, np.ones(count, int)], 1)
    return tokens[ranges(begins.ravel(), counts.ravel())], counts.sum(1)


def batch_of(chosen, random):
    """The sentences of some bags, changed in ways that change no label."""
    sentences = ranges(firsts[chosen], sizes[chosen])
    owners = np.repeat(np.arange(len(chosen)), sizes[chosen])
    text, counts = pieces_of(chosen, sentences, owners, random)
    offsets = np.cumsum(counts) - counts
    of_sentences = lambda values: np.repeat(values, counts)
    is_word = text != tokens[-1]

    is_translated = is_english[chosen] & (random.random(len(chosen)) < TRANSLATED)
    language = (random.integers(1, len(LANGUAGES), len(chosen)) * is_translated)[owners]
    rows, shapes, chance, which = text >> SHAPE_BITS, text % SHAPES, random.random(len(text)), random.integers(0, 12, len(text))
    changed = np.where(chance < SWAPPED, nearest["en"][rows, which], rows)
    changed = np.where(of_sentences(language > 0), translations[of_sentences(language), rows, which % 3], changed)
    changed = np.where(chance > 1 - FORGOTTEN, classes[rows], changed)
    # An attacker picks the capitals and the commas.
    shape = of_sentences(random.choice([-1, 0, 1, 3], len(counts), p=[0.86, 0.11, 0.02, 0.01]))
    shapes = np.where((shape >= 0) & (rows >= FIRST_WORD_ROW), shape, shapes)
    text = changed << SHAPE_BITS | shapes
    is_reversed = of_sentences(is_verb_last[language] & (random.random(len(counts)) < 0.6)) & is_word
    places = np.arange(len(text))
    text = text[np.where(is_reversed, of_sentences(2 * offsets + counts - 2) - places, places)]

    form = forms[sentences]
    other_form = np.choose(random.integers(0, 7, len(form)), [0, 1, 4, 5, form ^ 2, form ^ 1, PIECE_FORM])
    form = np.where((form < PIECE_FORM) & (random.random(len(form)) < 0.2), other_form, form)
    matched = matches[sentences] & ((random.random(len(form)) < 0.6) & (language == 0))[:, None]
    pairs = np.flatnonzero(owners[1:] == owners[:-1])
    return np.append(tokens[-1], text), *map(torch.from_numpy, (offsets, form, matched.astype(np.float32), pairs, owners))


def chances_of_bags():
    """Within a kind, a source counts by the root of its size, so that small ones are heard."""
    keys = list(zip(read["kinds"], read["sources"]))
    counts = Counter(keys)
    weights = {key: CORPUS_WEIGHT * min(size, LARGEST_CORPUS_SOURCE) ** 0.5 if key[1].startswith("corpus/") else size**0.5 for key, size in counts.items()}
    totals = Counter()
    for (kind, _), weight in weights.items():
        totals[kind] += weight
    each = {key: SHARES[key[0]] * weights[key] / totals[key[0]] / size for key, size in counts.items()}
    chances = np.array([each[key] for key in keys])
    return chances / chances.sum()


def fit():
    torch.manual_seed(1)
    random = np.random.default_rng(1)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS, pct_start=0.1)
    for step, chosen in enumerate(random.choice(len(sizes), (STEPS, BATCH), p=chances_of_bags())):
        text, offsets, form, matched, pairs, owners = batch_of(chosen, random)
        pool = network.pool(text, offsets)
        odds = network(pool, form, matched, pairs).clamp(-30, 30).exp()
        # In a document each sentence is weighed against its surroundings instead, so pairs do not count there.
        counts = torch.ones_like(odds)
        counts[len(owners) :] = torch.tensor([0.5, 0, 0.5, 0])
        log_odds = torch.zeros(BATCH, HEADS).index_add(0, torch.cat([owners, owners[pairs]]), odds * counts).log()
        wanted = labels[chosen]
        losses = F.binary_cross_entropy_with_logits(log_odds, wanted.clamp(min=0) * 0.99 + 0.001, reduction="none")
        loss = (losses * (wanted >= 0)).mean()
        optimiser.zero_grad()
        (loss + SPARSITY * (4 * pool).tanh().mean() * min(2 * step / STEPS, 1)).backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 499:
            print(f"step {step + 1}: loss {loss.item():.3f}, {(pool > 0).float().mean():.0%} of channels in use", flush=True)
    return network


@torch.no_grad()
def save(network):
    levels, scale = quantise(network.vectors(torch.arange(ROWS)))
    step = scale.max().item() / 255
    numbers = lambda tensor: [round(value, 4) for value in tensor.flatten().tolist()]
    header = {
        "words": ROWS - FIRST_WORD_ROW,
        "scaleStep": step,
        "shapes": numbers(network.shape.weight),
        "convolution": numbers(network.convolution.weight),
        "convolutionBias": numbers(network.convolution_bias),
        "hidden": numbers(network.hidden.weight.T),
        "hiddenBias": numbers(network.hidden_bias.weight),
        "output": numbers(network.output.weight),
        "outputBias": numbers(network.output.bias),
        "patterns": [numbers(weights) for weights in network.pattern_weights().T],
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    topic = torch.from_numpy(cached("topics.npz", topics)["all"])
    table = torch.cat([packed(levels, 4), (scale / step).round().long(), topic], 1).numpy().astype(np.uint8)
    (DATA / "weights.bin").write_bytes(struct.pack("<I", len(text)) + text + np.array(read["hashes"], "<u4").tobytes() + table.tobytes())


save(fit())
