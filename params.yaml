# The default study: small enough for a laptop, on the corpus in data/corpus.
# docs/settings.md lists every setting. A wrong one stops the first stage with a message.

code: .  # the folder that holds absa/ and stages/

# Each seed draws its own dev split, head, batch order and LIME masks.
seeds: [1]

data:
  labels: [negative, neutral, positive]
  train:
    sources:  # files under data/corpus, or public:NAME for a pinned download
      - file: laptop-train.csv
      - file: restaurant-train.csv
  evaluation:
    test:  # retrained models are scored on the set with this name
      sources:
        - file: laptop-test.csv
        - file: restaurant-test.csv
  dev_share: 0.1  # of the training set, used to pick the best epoch

classifiers:
  minilm:
    encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    layers: 3  # the first three of its six, for speed
    input:
      question: "{entity} {attribute}"  # goes in beside the text, and is never masked
    head:
      pooling: attention  # the head looks for the part of the text that is about the aspect
    training:
      adapter: {rank: 4}  # a third of a megabyte. null trains the whole encoder
      join: 0.5  # this share of the items gets a sentence about another aspect beside it
      weigh: 0.5  # rare labels count for more
      epochs: 6
      batch_size: 16
      learning_rate: 3.0e-3
      head_learning_rate: 2.0e-3
      clip: 1.0

# Compared with the human rationales. +asw aggregates over aspect-sentiment words.
methods: [random, gradient, lime, random+asw, lime+asw]

saliency:
  lime:
    queries: 48  # a sentence: rough, but quick. Without it, the budget follows the text

asw:
  extractors:
    tagger:  # learns from the corpus's own phrases, so it is cross-fitted
      encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      layers: 2
      folds: 2
      training:
        adapter: {rank: 4}
        epochs: 5
        batch_size: 16
        learning_rate: 3.0e-3

rationale:
  length: 25  # percent of the words, in the measures and the report

# Rules that give each text its own length. studies/restaurants compares them.
selectors: {}

# Each condition is one more training from the pretrained weights.
# keep-M-L shows only the top L% of the words by method M; drop-M-L shows the rest.
retrain:
  - classifier: minilm
    conditions: [
      full, none,
      keep-random-25, drop-random-25,
      keep-lime-25, drop-lime-25,
      keep-human, drop-human,
    ]

evaluate:
  headline: lime  # the method in metrics/summary.json
  evaluator: {}  # one model, trained on random masks, scores every method with no retraining

report:
  cloud_words: 30
  note: >-
    The corpus and its "human" rationales are model-written and model-labelled.
    These figures show the machinery, not a finding.
