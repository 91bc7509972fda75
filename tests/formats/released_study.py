"""Run in an empty folder with the first release's code: it leaves a small study of format 1."""

import json
import random
import runpy
import sys
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

import absa
from absa.cli.main import main

CODE = Path(sys.argv[1])
FILLER = ["we", "had", "noon", "table", "by", "window", "the", "tea"]
OPINIONS = {"negative": ["awful", "cold", "slow"], "positive": ["great", "warm", "kind"]}
CLASSIFIERS = {
    "lstm": {
        "kind": "lstm",
        "embedding_size": 8,
        "hidden_size": 8,
        "training": {"epochs": 2, "batch_size": 8, "learning_rate": 0.02, "keep": "last"},
    },
    "bert": {
        "encoder": "encoder",
        "input": {"question": "{aspect}"},
        "head": {"pooling": "mean"},
        "training": {"epochs": 2, "batch_size": 8, "learning_rate": 0.003, "keep": "last"},
    },
}
PARAMS = {
    "code": str(CODE),
    "seeds": [1],
    "data": {
        "labels": list(OPINIONS),
        "train": {"sources": [{"file": "train.csv"}]},
        "evaluation": {"test": {"sources": [{"file": "test.csv"}]}},
    },
    "classifiers": CLASSIFIERS,
    "methods": ["random", "occlusion"],
    "saliency": {},
    "asw": {},
    "rationale": {"sign": "signed"},
    "selectors": {
        "fixed": {"kind": "fixed", "value": 25},
        "fitted": {"kind": "fitted"},
        "tuned": {"kind": "threshold", "tune": True},
    },
    "retrain": [{"classifier": "lstm", "conditions": ["keep-occlusion-25"]}],
    "evaluate": {},
    "report": {},
}


def write_corpus():
    draw = random.Random(0)
    Path("data/corpus").mkdir(parents=True)
    for name, count in (("train", 80), ("test", 12)):
        rows = ["text,label,aspect,rationale"]
        for number in range(count):
            label = list(OPINIONS)[number % 2]
            opinions = draw.sample(OPINIONS[label], draw.randint(1, 3))
            words = [*opinions, *draw.choices(FILLER, k=draw.randint(3, 7))]
            draw.shuffle(words)
            rows.append(f"{' '.join(words)},{label},{draw.choice(FILLER)},{'|'.join(opinions)}")
        Path(f"data/corpus/{name}.csv").write_text("\n".join(rows))


def write_encoder():
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER]
    words += [word for opinions in OPINIONS.values() for word in opinions]
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained("encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=1, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained("encoder")


def explained(name, selector):
    stored = f"out/rationales/{name}/1/occlusion/{selector}.json"
    examples = absa.read("data/corpus/test.csv")
    found = absa.explain(f"out/models/{name}/1", examples, method="occlusion", selector=stored)
    return [each.to_dict() for each in found]


assert Path(absa.__file__).is_relative_to(CODE), absa.__file__
write_corpus()
write_encoder()
Path("params.yaml").write_text(json.dumps(PARAMS))
sys.path.insert(0, str(CODE / "stages"))
for stage in ("prepare", "finetune", "saliency", "select_words", "mask_derive"):
    runpy.run_path(str(CODE / "stages" / f"{stage}.py"), run_name="__main__")
answers = {f"{c}/{s}": explained(c, s) for c in CLASSIFIERS for s in ("fitted", "tuned")}
Path("answers.json").write_text(json.dumps(answers))
main(["init", "own", "--train", "data/corpus/train.csv", "--test", "data/corpus/test.csv"])
