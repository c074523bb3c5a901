"""The second paper: BERT-SQuAD and its rerankers against Ab3P."""
