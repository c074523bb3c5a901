"""The first paper: BERT's word vectors, layer by layer, against word2vec and GloVe."""
