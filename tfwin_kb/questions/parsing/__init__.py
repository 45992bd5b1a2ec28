"""From a question's words to its meaning: `tokens`, `tidying`, `splitting`, `clauses`, and then `parser`."""
