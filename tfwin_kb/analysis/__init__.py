"""Looking into a knowledge base: evidence, reliabilities and scores."""
