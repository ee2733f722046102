import io
import math
from xml.etree import ElementTree

import pytest

from engine.lab.charts import Bars, Lines, save_figure
from engine.lab.intervals import Estimate

WORDS = r"$\frac{ <b> & 宽$"
LINES = Lines(WORDS, "Picks", [1, 2, 3], {WORDS: [Estimate(2, 1, 3), math.nan], "y": [4, 1, 0]})


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_file_name_gives_the_format(tmp_path, name, start):
    save_figure(Bars("Cycles", ["easy"], {"mlt": [17.5]}), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.filterwarnings("error::UserWarning")
def test_an_svg_keeps_text_as_text_and_is_the_same_each_time():
    files = io.BytesIO(), io.BytesIO()
    for file in files:
        save_figure(LINES, file, "svg")
    assert files[0].getvalue() == files[1].getvalue()
    assert list(ElementTree.fromstring(files[0].getvalue()).itertext()).count(WORDS) == 2
