import gzip

import pytest

import absa

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.xml", "a.xlsx", "a.parquet"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (POINTER, "git lfs pull"),
        ("/annex/objects/MD5E-s9--0.csv\n", "git annex get"),
        ("\n<!DOCTYPE html>\n<html>", "a web page"),
        (gzip.compress(b"text\nfine"), "compressed"),
    ],
    ids=["lfs", "annex", "page", "gzip"],
)
def test_what_stands_in_a_files_place_is_named(read, name, content, cause):
    with pytest.raises(absa.AbsaError, match=cause):
        read(name, content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("café", "cp1252"), ("好吃", "gbk"), ("fine", "utf-16-le"), ("一般", "utf-16-le")],
)
def test_an_encoding_is_never_guessed(read, text, encoding):
    with pytest.raises(absa.AbsaError, match=r"line 1: .* --encoding"):
        read("a.txt", text.encode(encoding))
    assert read("a.txt", text.encode(encoding), encoding=encoding)[0].text == text


def test_a_wrong_encoding_or_path_is_named(read, tmp_path):
    with pytest.raises(absa.AbsaError, match="'latin-99' is not an encoding"):
        read("a.txt", "fine", encoding="latin-99")
    with pytest.raises(absa.AbsaError, match="is not a file"):
        absa.read(tmp_path)


def test_what_is_too_large_is_refused(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(absa.AbsaError, match="has 1,024 MB, and the limit is 256"):
        absa.read(tmp_path / "huge.csv")
    with pytest.raises(absa.AbsaError, match="line 2: the text has 10,001 words"):
        read("a.txt", "fine\n" + "a " * 10_001)
    with pytest.raises(absa.AbsaError, match="100,000 characters"):
        read("a.csv", "text\n" + "a" * 200_000)
