import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb import spreadsheet


def written(frame):
    file = io.BytesIO()
    spreadsheet.write_csv(frame, file)
    return file.getvalue().decode()


@pytest.mark.parametrize("cell", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", "-1\n=2"])
def test_a_formula_is_defused_in_cells_and_headers(cell):
    assert list(csv.reader(io.StringIO(written(pd.DataFrame({cell: [cell]})), ""))) == [[f"'{cell}"]] * 2


def test_a_semicolon_cannot_bare_a_formula():
    assert written(pd.DataFrame({"name": ["a;=1+1"]})) == 'name\n"a;=1+1"\n'


def test_numbers_stay_numbers_and_the_unknown_is_empty():
    frame = pd.DataFrame(
        {"a": [2000.0, np.nan], "b": [-0.5, 1e-7], "c": pd.Categorical([None, "x"]), "d": [-3, 4]}
    )
    assert written(frame) == "a,b,c,d\n2000,-0.5,,-3\n,1e-7,x,4\n"
    assert written(frame[:0]) == "a,b,c,d\n"


@given(st.lists(st.text("'=-+@\t\r\n\x0b\" ,;a1é", max_size=5), min_size=1, max_size=5))
def test_every_cell_is_defused_and_restored(cells):
    rows = list(csv.reader(io.StringIO(written(pd.DataFrame({"cell": cells, "other": 1})), "")))[1:]
    stored = [cell for cell, _ in rows]
    assert stored == [spreadsheet.defuse(cell) for cell in cells]
    assert spreadsheet.restore(pa.array(stored)).to_pylist() == cells


def test_defusing_needs_no_heavy_import():
    program = (
        "import sys, tfwin_kb.spreadsheet, tfwin_kb.limits; print({'pandas', 'pyarrow'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
