# Li et al.'s English study. Where the paper is silent, the settings are those of the benchmark
# that it builds on. data/corpus/README.md names the files that you supply.
code: ../..

seeds: [1]

data:
  labels: [negative, positive]
  train:
    sources:
      - file: public:sst2/stsa.binary.train
  evaluation:
    gold:
      sources:
        - file: senti_en
          rationales: [senti_en_gold]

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
    encoder: FacebookAI/roberta-base
    training: {epochs: 5, batch_size: 32, learning_rate: 5.0e-6}
  roberta-large:
    encoder: FacebookAI/roberta-large
    training: {epochs: 5, batch_size: 32, learning_rate: 5.0e-6}

methods: [
  random, random+asw.rules, random+asw.aste,
  attention, attention+asw.rules, attention+asw.aste,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.aste,
  lime, lime+asw.rules, lime+asw.aste,
]

saliency:
  removal: delete
  integrated_gradients:
    points: 200
    rule: trapezoid
  lime:
    estimator: package
    queries: 5000
    features: types

asw:
  extractors:
    rules:
      kind: dependency  # with Stanza's pretrained parser
    aste:
      kind: span-aste
      encoder: google-bert/bert-base-uncased
      train:
        sources:
          - file: public:aste-v2/14lap/train_triplets.txt
      dev:
        sources:
          - file: public:aste-v2/14lap/dev_triplets.txt

rationale:
  length: 20.1
  rounding: up
  sign: signed
  ties: earlier
  removal: delete

selectors: {}

retrain: []

evaluate:
  metrics: [token-f1, map, faithfulness, rbo, eraser]
  headline: lime

report: {}
