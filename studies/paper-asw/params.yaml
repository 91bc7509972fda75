# Li et al.'s English study. Where the paper is silent, the settings are those of the benchmark
# that it builds on. data/corpus/README.md names the files that you supply.
code: ../..

seeds: [1]

data:
  labels: [negative, positive]
  train:
    sources:
      - {file: public:sst-trees/train.txt, format: sst-phrases}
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
    encoder: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
    training: {epochs: 5, batch_size: 32, learning_rate: 5.0e-6}
  roberta-large:
    encoder: FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
    training: {epochs: 5, batch_size: 32, learning_rate: 5.0e-6}

methods: [
  random, random+asw.rules, random+asw.aste,
  attention, attention+asw.rules, attention+asw.aste,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.aste,
  lime, lime+asw.rules, lime+asw.aste,
]

saliency:
  preset: li
  integrated_gradients:
    points: 200
    rule: trapezoid
  lime:
    estimator: package
    queries: 5000

asw:
  aggregation:
    preset: li
  extractors:
    rules:
      kind: dependency  # with Stanza's pretrained parser
    aste:
      kind: span-aste
      encoder: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
      train:
        sources:
          - file: public:aste-v2/14lap/train_triplets.txt
      dev:
        sources:
          - file: public:aste-v2/14lap/dev_triplets.txt

rationale:
  preset: li

selectors: {}

retrain: []

evaluate:
  metrics: [token-f1, map, faithfulness, rbo, eraser]
  headline: lime

report: {}
