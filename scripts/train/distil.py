"""python scripts/train/distil.py DATA_FOLDER

Reads the commonest words of each language through a multilingual sentence encoder, once, and keeps their vectors.
That encoder hardly tells "write" from "written", so English words also get a masked language model's input vectors.
"""
import json
import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GRAMMAR_ENCODER = "distilbert/distilbert-base-uncased"
WORDS = {
    "en": 36000,
    **dict.fromkeys(["de", "es", "fr", "ru", "zh"], 7000),
    **dict.fromkeys(["it", "pt", "ja"], 5500),
    **dict.fromkeys(["ar", "ko", "nl", "pl", "tr"], 3500),
    **dict.fromkeys(["cs", "hi", "id", "ro", "sv", "uk", "vi"], 2200),
}
THAI_PIECES = 2000
BATCH = 256


def vocabulary(tokenizer):
    """Pairs of word and language, the commonest first."""
    ranked = [(rank / count, word, language) for language, count in WORDS.items() for rank, word in enumerate(top_n_list(language, count))]
    # There is no word list for Thai, but the encoder's own pieces are mostly words.
    pieces = [piece.lstrip("▁") for piece in tokenizer.convert_ids_to_tokens(range(len(tokenizer)))]
    thai = [piece for piece in pieces if len(piece) > 1 and all("\u0e00" <= letter <= "\u0e7f" for letter in piece)]
    ranked += [(rank / THAI_PIECES, word, "th") for rank, word in enumerate(thai[:THAI_PIECES])]
    words = {}
    for _, word, language in sorted(ranked):
        if not any(letter.isdigit() or letter in "'.’" for letter in word):
            words.setdefault(word, language)
    return list(words.items())


def grammar_vectors(words):
    """A word of several pieces is half its first and half its last, which holds the ending. Other languages get zeros."""
    table = AutoModel.from_pretrained(GRAMMAR_ENCODER).get_input_embeddings().weight.detach().half().numpy()
    pieces = AutoTokenizer.from_pretrained(GRAMMAR_ENCODER)([word for word, _ in words], add_special_tokens=False)["input_ids"]
    vectors = np.zeros((len(words), table.shape[1]), np.float16)
    for row, ((_, language), ids) in enumerate(zip(words, pieces)):
        if ids and (language == "en" or len(ids) == 1 and words[row][0].isascii()):
            vectors[row] = (table[ids[0]] + table[ids[-1]]) / 2
    return vectors


def main(work):
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER).eval()
    encoder = torch.ao.quantization.quantize_dynamic(encoder, {torch.nn.Linear}, dtype=torch.qint8)
    words = vocabulary(tokenizer)
    (work / "words.json").write_text(json.dumps(words))
    pieces = tokenizer([word for word, _ in words])["input_ids"]
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float16)
    lengths = np.array([len(ids) for ids in pieces])
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for at in range(0, len(rows), BATCH):
            batch = rows[at : at + BATCH]
            with torch.inference_mode():
                vectors[batch] = encoder(torch.tensor([pieces[row] for row in batch])).last_hidden_state.mean(1).numpy()
        print(f"{len(rows)} words of {length - 2} pieces", flush=True)
    np.save(work / "vectors.npy", vectors)
    np.save(work / "grammar.npy", grammar_vectors(words))


main(Path(sys.argv[1]))
