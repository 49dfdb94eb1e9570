"""Understanding messages and phrasing answers, without a language model."""
