# Li et al.'s English grid with their LSTM and RoBERTa-base, on public stand-ins for their benchmark.
code: ../..

seeds: [1, 2]

data:
  labels: [negative, positive]
  train:
    sources:
      - file: public:sst2/stsa.binary.train
  evaluation:
    people:  # several people's rationales for each sentence
      sources:
        - file: public:jakobsen23/SST_annot_after_processing.csv
    pairs:  # originals and perturbed copies, with no labels
      sources:
        - file: public:dutrust-sample/senti_en

classifiers:
  lstm:
    kind: lstm
    training:
      epochs: 12
      batch_size: 64
      learning_rate: 4.0e-4
      warmup: 0
      schedule: constant
      keep: last
  roberta-base:
    encoder: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
    training:
      epochs: 1
      batch_size: 16
      learning_rate: 2.0e-5
      head_learning_rate: 1.0e-3
      clip: 1.0
      keep: last
      freeze_word_embeddings: true

methods: [
  random, random+asw.rules, random+asw.aste,
  attention, attention+asw.rules, attention+asw.aste,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.aste,
  lime, lime+asw.rules, lime+asw.aste,
  relevance, relevance+asw.rules, relevance+asw.aste,
]

saliency:
  preset: li
  lime:
    queries: 96
  integrated_gradients:
    points: null  # until they converge, which on a transformer the preset's 25 do not

asw:
  aggregation:
    preset: li
  extractors:
    rules:
      kind: dependency
      parser: trained  # `pretrained`, with no conllu, takes Stanza's own and far better models
      conllu: [public:ud-en-ewt/en_ewt-ud-train.conllu]
      test_conllu: [public:ud-en-ewt/en_ewt-ud-test.conllu]
      training:
        steps: 500
        batch_words: 500
    aste:
      kind: span-aste
      encoder: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
      train:
        sources:
          - file: public:aste-v2/14lap/train_triplets.txt
      dev:
        sources:
          - file: public:aste-v2/14lap/dev_triplets.txt
      training:  # otherwise the published recipe, which takes one sentence a step
        batch_size: 4
        freeze_word_embeddings: true
  gold:
    laptops:
      sources:
        - file: public:aste-v2/14lap/test_triplets.txt
    restaurants:
      sources:
        - file: public:aste-v2/14res/test_triplets.txt

rationale:
  preset: li

selectors: {}

retrain: []

evaluate:
  metrics: [token-f1, map, faithfulness]  # with rbo, probing takes an hour more
  headline: lime

report:
  audit: null
  note: >-
    SST-2. The rationales stand in for those of the paper's benchmark, so Token F1 is not
    comparable with the paper's.
