"""Changes, as they are printed."""

import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.terminal import printable, table


def change_table(changes: pd.DataFrame) -> str:
    if not len(changes):
        return "No term changed."
    shown = changes[["change", "attribute", "entity", "value", "start", "end", "start_before", "end_before"]]
    for end, ended in (("end", "ended"), ("end_before", "ended_before")):
        shown = shown.assign(**{end: shown[end].mask((shown[end] == "") & changes[ended], "unknown")})
    return table(list(shown.columns), shown.itertuples(index=False))


def handovers(changes: pd.DataFrame) -> str:
    """Each new handover with its sentence; empty if there is none."""
    rows = changes[changes["handover"] != ""].sort_values("published", kind="stable")
    lines = [f"{counted(len(rows), 'new handover')}:"] if len(rows) else []
    for handover, sentence, *source in rows[["handover", "sentence", "published", "url"]].to_numpy().tolist():
        lines.append(f"  {printable(handover)}")
        if sentence:
            where = ", ".join(filter(None, source))
            lines.append(printable(f"      “{sentence}”" + (f" ({where})" if where else "")))
    return "\n".join(lines)
