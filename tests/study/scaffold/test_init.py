import csv
import subprocess
from contextlib import chdir
from dataclasses import replace

import pytest
from dvc.utils.hydra import apply_overrides
from dvc.utils.serialize import load_yaml
from openpyxl import Workbook

from absa.base.folders import SMALL_ENCODER
from absa.cli.main import main
from absa.data.readers import read_file
from absa.data.reading import ReadOptions
from absa.study import prepare
from absa.study.params import load_params
from absa.study.scaffold.folder import write_corpus
from helpers import MINILM, ROOT, SAMPLES, example, planted

CORPUS = ROOT / "data" / "corpus"
READING_FLAGS = ("--format", "--encoding", "--sheet", "--column", "--label-map", "--domain")
FILES = ("--train", "a.csv", "--test", "b.csv")


@pytest.fixture
def init(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def init(*arguments):
        main(["init", *map(str, arguments)])
        return "".join(capsys.readouterr())

    write_tables(tmp_path)
    return init


def write_tables(folder, labels=("0", "1", "2"), header=("text", "label"), tail=""):
    for seed, name in enumerate(("a.csv", "b.csv")):
        rows = [(e.text + tail, labels[n % len(labels)]) for n, e in enumerate(planted(48, seed))]
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *(row + row[: len(header) - 2] for row in rows)])


def test_only_what_is_read_reaches_the_study(init, tmp_path):
    home = tmp_path / "hidden-folder"
    home.mkdir()
    for seed in (0, 1):
        book = Workbook()
        book.active.title = "hidden-sheet"
        book.active.append(["hidden-title"])
        book.active.append(["hidden-header", "label", "email"])
        for each in planted(30, seed):
            book.active.append([each.text, each.label, "hidden-address"])
        book.create_sheet("other").append(["hidden-cell"])
        book.save(home / f"{seed}.hidden-name.xlsx")
    files = ("--train", home / "0.hidden-name.xlsx", "--test", home / "1.hidden-name.xlsx")
    assert "email" in init("s", *files, "--sheet", "hidden-sheet", "--column", "text=hidden-header")
    stored = sorted((tmp_path / "s/data/corpus").iterdir())
    assert [path.name for path in stored] == ["test.jsonl", "train.jsonl"]
    for path in filter(lambda path: path.is_file(), (tmp_path / "s").rglob("*")):
        content = path.read_bytes()
        assert str(tmp_path).encode() not in content, path
        assert path.is_relative_to(tmp_path / "s/code") or b"hidden-" not in content, path
    texts = [each.text for each in read_file(stored[1], ReadOptions()).examples]
    assert texts == [each.text for each in planted(30, 0)]


@pytest.mark.parametrize(
    "name", ["acos.tsv", "asqp.txt", "reviews.csv", "semeval14.xml", "semeval16.xml"]
)
def test_the_stored_examples_read_back_whole(name, tmp_path):
    examples = read_file(SAMPLES / name, ReadOptions(domain="food")).examples
    examples.append(example("one\u2028line\x85 \x1b 好", id="odd", original=examples[0].id))
    [file] = write_corpus(tmp_path, "train", [examples])
    assert read_file(tmp_path / file, ReadOptions()).examples == examples


def test_a_large_set_is_stored_in_parts_that_keep_related_examples_together(tmp_path, monkeypatch):
    monkeypatch.setattr("absa.study.scaffold.folder._PART_BYTES", 1)
    first, second = example("good tea"), example("bad tea")
    related = [replace(first, id="again"), example("fine tea", original=first.id)]
    names = write_corpus(tmp_path, "train", [[first, second, *related]])
    parts = [read_file(tmp_path / name, ReadOptions()).examples for name in names]
    assert parts == [[first, *related], [second]]


@pytest.mark.parametrize("name", ["no: #好 'x'", "\x1b\u2028 x\x85", "${x}"])
def test_any_label_and_folder_survive_yaml_and_a_sweep(init, tmp_path, name):
    labels = ["yes", "1e3", "~", "a\u2028b", "a\x1b\x7fb", "a\nb", '"a": [#', "好😀", "\\"]
    write_tables(tmp_path, [*labels, "${oc.env:home}", "${", "???", "a\x85b"])
    folder = tmp_path / name
    folder.mkdir()
    assert init("s", *FILES, "--encoder", folder.name).count("is spelt") == 4
    with chdir("s"):
        for seed in (2, 3):
            params = load_params(tmp_path / "s/params.yaml")
            assert set(params.data.labels) == {*labels, "＄{oc.env:home}", "＄{", "？？？", "a b"}
            assert folder.samefile(params.classifiers["model"].encoder)
            assert load_yaml("params.yaml")["data"]["labels"] == params.data.labels
            test = prepare.prepare_sets(params.data)["test"].examples
            assert {each.label for each in test} == set(params.data.labels)
            apply_overrides("params.yaml", [f"seeds=[{seed}]"])


def test_a_headers_escape_codes_are_not_printed(init, tmp_path):
    write_tables(tmp_path, header=("text", "label", "x\x1b[2J\u202e"))
    said = init("s\x9b", *FILES)
    assert r"\u009b" in said
    assert not set(said) & set("\x1b\x9b\u202e")


@pytest.mark.parametrize(("tail", "queries"), [("", 128), (" and so on" * 20, None)])
def test_only_short_texts_get_a_fixed_budget(init, tmp_path, tail, queries):
    write_tables(tmp_path, tail=tail)
    init("s", *FILES)
    assert load_params(tmp_path / "s/params.yaml").saliency.lime.queries == queries


@pytest.mark.parametrize("flags", [(), ("--encoder", MINILM)])
def test_the_encoder_is_pinned(init, tmp_path, flags):
    init("s", *FILES, *flags)
    encoder = load_params(tmp_path / "s/params.yaml").classifiers["model"].encoder
    name, _, commit = encoder.partition("@")
    assert (name, len(commit)) == (MINILM, 40)
    assert flags or encoder == SMALL_ENCODER


def test_each_file_of_a_repeated_flag_is_used(init, tmp_path):
    (tmp_path / "c.csv").write_text("text,label\nOnly in the second file,0\n")
    init("s", *FILES, "--train", "c.csv", "--label-map", "0=1,1=0")
    with chdir("s"):
        train = prepare.prepare_sets(load_params(tmp_path / "s/params.yaml").data)["train"].examples
    assert (train[0].text, train[0].label) == (planted(1, 0)[0].text, "1")
    assert (train[-1].text, train[-1].label) == ("Only in the second file", "1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["s", "--train", "a.csv"], "both"),
        *((["s", flag, "text=x"], "for your own files") for flag in ("--encoder", *READING_FLAGS)),
        (["s", "--train", "a.csv", "--test", "a.csv"], "no example of the set 'train'"),
        (["s", "--train", "a.csv", "--test", SAMPLES / "reviews.csv"], "--label-map"),
        (["s", *FILES, "--encoder", ""], "--encoder is empty"),
        (["s", *FILES, "--encoder", "./gone"], "cannot be loaded"),
        (["."], "metrics exists"),
    ],
)
def test_a_mistake_is_one_message_and_changes_nothing(init, tmp_path, capsys, arguments, message):
    (tmp_path / "metrics").mkdir()
    with pytest.raises(SystemExit, match="2"):
        init(*arguments)
    assert message in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "b.csv", "metrics"}


def test_what_the_data_cannot_give_is_left_out_with_the_reason(init, tmp_path):
    said = init("s", *FILES)
    params = load_params(tmp_path / "s/params.yaml")
    assert params.data.labels == ["0", "1", "2"]
    assert params.classifiers["model"].input.question is None
    assert params.methods == ["random", "gradient", "lime"]
    assert not any(condition.human for condition in params.conditions())
    assert said.count("is left out: ") == 4
    assert (tmp_path / "s/.git").is_dir()


def test_a_new_repository_has_a_first_commit_of_the_study_alone(init, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "nothing"))
    (tmp_path / "s").mkdir()
    (tmp_path / "s/diary.txt").write_text("mine")
    init("s", *FILES)
    status = subprocess.check_output(["git", "status", "--short"], cwd=tmp_path / "s", text=True)
    assert status == "?? diary.txt\n"
    assert "~/.local/share/absa/remote" in (tmp_path / "s/.dvc/config").read_text()


def test_the_users_own_git_attributes_stay_as_they_were(init, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    (tmp_path / ".gitattributes").write_text("* text")
    init(".", *FILES)
    command = ["git", "check-attr", "text", "a.csv", "data/corpus/test.jsonl"]
    said = subprocess.check_output(command, text=True)
    assert said == "a.csv: text: set\ndata/corpus/test.jsonl: text: unset\n"


def test_all_that_the_data_has_is_used_and_a_repository_is_joined(init, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    files = ("--train", CORPUS / "laptop-train.csv", "--test", CORPUS / "laptop-test.csv")
    said = init("s", *files)
    assert "left out" not in said
    assert "has no commit yet" in said
    names = {each.name for each in load_params(tmp_path / "s/params.yaml").conditions()}
    assert {"keep-human", "drop-union", "keep-lime+asw-25"} <= names
    assert not (tmp_path / "s/.git").exists()
    init("default")
    assert load_params(tmp_path / "default/params.yaml").code == "code"
