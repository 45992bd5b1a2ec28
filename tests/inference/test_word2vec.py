import gzip
import struct

import pytest

from tfwin_kb.errors import InputError
from tfwin_kb.inference.truepie.word2vec import read_vectors

VECTORS = {"the": (0.5, 1), "Vicente_Fox": (-2, 0.25), "México": (3, 4), "mexico": (9, 9)}
TEXT = b"4 2\n" + "".join(f"{word} {x} {y} \n" for word, (x, y) in VECTORS.items()).encode()


def binary(vectors, separator=b"\n"):
    entries = [word.encode() + b" " + struct.pack("<2f", *each) + separator for word, each in vectors.items()]
    return b"%d 2\n" % len(entries) + b"".join(entries)


def read(tmp_path, name, content, wanted=("vicente fox", "mexico", "absent")):
    (tmp_path / name).write_bytes(content)
    return {word: tuple(vector) for word, vector in read_vectors(tmp_path / name, wanted).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", TEXT),
        ("v.vec", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")),
        ("v.txt.gz", gzip.compress(TEXT, mtime=0)),
        ("v.bin", binary(VECTORS)),
        ("v.BIN", binary(VECTORS, separator=b"")),
        ("v.bin.gz", gzip.compress(binary(VECTORS), mtime=0)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_form_gives_the_first_vector_of_each_wanted_word(tmp_path, name, content):
    assert read(tmp_path, name, content) == {"vicente fox": (-2, 0.25), "mexico": (3, 4)}


def test_a_binary_file_longer_than_the_buffer(tmp_path):
    content = binary({f"word{number:040}": (number, 1) for number in range(30_000)})
    assert read(tmp_path, "v.bin", content, [f"word{29_999:040}"]) == {f"word{29_999:040}": (29_999, 1)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "line 1: a word2vec file starts with"),
        ("v.txt", b"the 0.5 1\n", "line 1: a word2vec file starts with"),
        ("v.txt", b"1 999999999\n", "line 1: 999999999 dimensions"),
        ("v.txt", b"2 2\nthe 1 1\nmexico 1\n", "line 3: vector 2 is not 2 numbers"),
        ("v.txt", b"2 2\nthe 1 1\nmexico 1 nan\n", "line 3: vector 2 is not 2 numbers"),
        ("v.txt", b"3 2\nthe 1 1\n", "line 3: it ends after 1 of its 3 vectors"),
        ("v.txt", binary(VECTORS), r"must end in \.bin"),
        ("v.bin", binary(VECTORS)[:-4], "it ends after 3 of its 4 vectors"),
        ("v.bin", TEXT.replace(b"0.5 1", b"0.51234 1.12345"), "holds text"),
        ("v.txt.gz", gzip.compress(TEXT, mtime=0)[:30], "cannot read word vectors"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        read(tmp_path, name, content)
    assert raised.value.source.endswith(name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: cannot read word vectors: No such file"):
        read_vectors(tmp_path / "absent.txt", ())
