"""Dates, spans of days, one calendar, and one grammar of dates for cells, sentences and questions."""
