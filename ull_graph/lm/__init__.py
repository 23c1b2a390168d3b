"""The Link Grammar language model: probabilities of sentences, and generation."""
