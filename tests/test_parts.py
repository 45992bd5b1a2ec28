import pyarrow as pa

from tfwin_kb.parts import Parts, written


def test_parts_with_dictionaries_of_any_size_give_one_sorted_column():
    pieces = [["b", "a", "b"], [f"name {number}" for number in range(70_000)], [], ["a", "name 7", "é"]]
    tables = (pa.table({"role": pa.array(each, pa.string()).dictionary_encode()}) for each in pieces)
    column = Parts(loose=list(map(written, tables))).rows({"role": "category"})["role"]
    assert column.tolist() == [text for each in pieces for text in each]
    assert column.cat.categories.is_monotonic_increasing
