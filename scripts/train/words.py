"""What is known of each row of the word table before training: its vectors, its neighbours and its topic."""
import json
import sys
import zlib
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from wordfreq import zipf_frequency

EDGE_ROW, FIRST_WORD_ROW, FIRST_WORD_CLASS, SHAPE_BITS = 128, 129, 11, 2
MEANING_SIZE, GRAMMAR_SIZE, TOPIC_SIZE, ENDINGS = 224, 96, 48, 2048

torch.set_num_threads(1)
DATA = Path(sys.argv[1])
read = json.loads((DATA / "tokens.json").read_text())
listed = json.loads((DATA / "words.json").read_text())
words = [listed[index] for index in read["indexes"]]
ROWS = FIRST_WORD_ROW + len(words)
classes = np.array([*range(FIRST_WORD_ROW), *read["classes"]])
languages = np.array([""] * FIRST_WORD_ROW + [language for _, language in words])
endings = torch.tensor([[0, 0]] * FIRST_WORD_ROW + [[1 + zlib.crc32(word[-size:].encode()) % (ENDINGS - 1) if len(word) > size + 1 else 0 for size in (2, 3)] for word, _ in words])

tokens = np.fromfile(DATA / "tokens.bin", np.int32).astype(np.int64)
lengths, sizes, kinds = (np.array(read[name]) for name in ("lengths", "sizes", "kinds"))
starts, firsts = np.cumsum(lengths) - lengths, np.cumsum(sizes) - sizes
uses = np.bincount(tokens >> SHAPE_BITS, minlength=ROWS)


def cached(name, compute):
    """Delete the file after changing what it is computed from."""
    if not (DATA / name).exists():
        np.savez(DATA / name, **compute())
    return dict(np.load(DATA / name))


def ranges(begins, counts):
    """The numbers of many ranges in one array."""
    return np.repeat(begins - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def main_axes(name, size):
    vectors = F.normalize(torch.from_numpy(np.load(DATA / name)[read["indexes"]]).float())
    is_known = vectors.any(1)
    known = vectors[is_known] - vectors[is_known].mean(0)
    spread, axes = torch.linalg.eigh(known.T @ known / len(known))
    turned = torch.zeros(ROWS, size)
    turned[FIRST_WORD_ROW:][is_known] = F.normalize(known @ (axes / spread.clamp(min=1e-8) ** 0.25).flip(1)[:, :size])
    return turned


vectors = torch.from_numpy(cached("axes.npz", lambda: {"all": torch.cat([main_axes("vectors.npy", MEANING_SIZE), 0.7 * main_axes("grammar.npy", GRAMMAR_SIZE)], 1)})["all"])


def neighbours():
    """By language: for each English word in use, the nearest words of that language, or itself if none is near."""
    meaning = vectors[:, :MEANING_SIZE]
    english = np.flatnonzero((languages == "en") & (uses >= 3))
    table = {}
    for language in sorted(set(languages) - {""}):
        own = torch.from_numpy(np.flatnonzero((languages == language) & ((uses >= 1) | (language != "en"))))
        nearest = np.tile(np.arange(ROWS, dtype=np.int32)[:, None], 6 if language == "en" else 3)
        for part in np.array_split(english, 8):
            likeness, found = (meaning[part] @ meaning[own].T).topk(nearest.shape[1])
            nearest[part] = np.where(likeness > (0.7 if language == "en" else 0.45), own[found], part[:, None])
        table[language] = nearest
    return table


def grammar_neighbours():
    """Words that stand where this one does, in the same form: "describe" for "explain", but not "explained"."""
    english = np.flatnonzero((languages == "en") & (uses >= 3))
    among = np.flatnonzero(languages == "en")
    grammar = F.normalize(vectors[:, MEANING_SIZE:])
    nearest = np.tile(np.arange(ROWS, dtype=np.int32)[:, None], 6)
    form = np.array([0] * FIRST_WORD_ROW + [next((at for at, end in enumerate(("ed", "ing", "s", "ly", "ion"), 1) if word.endswith(end)), 0) for word, _ in words])
    for ending in np.unique(form):
        own = among[form[among] == ending]
        for part in np.array_split(english[form[english] == ending], 8):
            nearest[part] = own[(grammar[part] @ grammar[own].T).topk(7).indices[:, 1:]]
    return {"en": nearest}


nearest = cached("neighbours.npz", neighbours)
nearest["en"] = np.concatenate([nearest["en"], cached("forms.npz", grammar_neighbours)["en"]], 1)
# "My" is near "your" to the encoder, but not to a detector.
for table in nearest.values():
    clashes = (classes[:, None] > 0) & (classes[table] > 0) & (classes[table] != classes[:, None])
    table[clashes] = np.nonzero(clashes)[0]


def packed(levels, bits):
    per_byte = 8 // bits
    return (levels.long().view(len(levels), -1, per_byte) << torch.arange(per_byte) * bits).sum(2)


def topics():
    """Each word's topic at 2 bits a number, and its rarity. The axes are those on which neighbouring sentences agree most."""
    zipf = [zipf_frequency(word, language) if language not in ("ja", "ko", "th", "zh") else 6.2 - 0.6 * min(len(word), 4) for word, language in words]
    by_class = [0.8] + [0] * (FIRST_WORD_CLASS + 4) + [0.4] * (FIRST_WORD_ROW - FIRST_WORD_CLASS - 5)
    rarity = torch.cat([torch.tensor(by_class), ((6 - torch.tensor(zipf)) / 2.2).clamp(0, 1)])

    def summed(sentences):
        rows = torch.from_numpy(tokens[ranges(starts[sentences], lengths[sentences])] >> SHAPE_BITS)
        offsets = torch.from_numpy(np.cumsum(lengths[sentences]) - lengths[sentences])
        return F.normalize(F.embedding_bag(rows, vectors, offsets, mode="sum", per_sample_weights=rarity[rows]))

    first = firsts[(kinds == "document") & (sizes >= 3)]
    one, other = summed(first), summed(first + 2)
    # What all sentences share says nothing of a topic.
    common = F.normalize(one.mean(0), dim=0)
    apart = torch.eye(len(common)) - common[:, None] * common
    one, other = one @ apart, other @ apart
    spread, axes = torch.linalg.eigh((one - other).T @ (one - other) / len(one) + 1e-3 * torch.eye(len(common)))
    whiten = axes / spread**0.5
    agreement, axes = torch.linalg.eigh(whiten.T @ (one.T @ other + other.T @ one) @ whiten)
    torch.manual_seed(1)
    turn = torch.linalg.qr(torch.randn(TOPIC_SIZE, TOPIC_SIZE)).Q
    topic = F.normalize(vectors @ (apart @ whiten @ axes[:, -TOPIC_SIZE:] @ turn)) * TOPIC_SIZE**0.5
    return {"all": torch.cat([packed(torch.bucketize(topic, torch.tensor([-0.98, 0, 0.98])), 2), (rarity[:, None] * 255).long()], 1)}
