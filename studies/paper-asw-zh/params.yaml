# Li et al.'s Chinese study. Where the paper is silent, the settings are those of the benchmark
# that it builds on. data/corpus/README.md names the files that you supply.
code: ../..

seeds: [1]

data:
  language: zh
  labels: [negative, positive]
  train:
    sources:
      - {file: public:chnsenticorp/train.tsv, format: chnsenticorp}
  evaluation:
    gold:
      sources:
        - file: senti_ch
          rationales: [senti_ch_gold]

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
    encoder: hfl/chinese-roberta-wwm-ext
    input: {overlong: cut}
    training: {epochs: 5, batch_size: 32, learning_rate: 2.0e-5}
  roberta-large:
    encoder: hfl/chinese-roberta-wwm-ext-large
    input: {overlong: cut}
    training: {epochs: 5, batch_size: 32, learning_rate: 2.0e-5}

methods: [
  random, random+asw.rules, random+asw.tagger,
  attention, attention+asw.rules, attention+asw.tagger,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.tagger,
  lime, lime+asw.rules, lime+asw.tagger,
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
    tagger:  # stands in for SKEP
      encoder: google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea
      overlong: cut
      train:
        sources:
          - file: public:skep-bio/train_ext.txt
      training: {epochs: 2, batch_size: 8, learning_rate: 5.0e-5, head_learning_rate: 1.0e-3}

rationale:
  preset: li
  length: 27.6

selectors: {}

retrain: []

evaluate:
  metrics: [token-f1, map, faithfulness, rbo, eraser]
  headline: lime

report: {}
