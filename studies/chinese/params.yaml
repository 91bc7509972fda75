# Li et al.'s Chinese grid with their LSTM and a BERT, on public stand-ins for their benchmark.
code: ../..

seeds: [1, 2]

data:
  language: zh
  labels: [negative, positive]
  skip_labels: [mixed, neutral]
  train:
    sources:
      - {file: public:chnsenticorp/train.tsv, format: chnsenticorp}
    limit: 3000
  evaluation:
    spans:  # the gold is aspect and opinion spans, which favours aggregation
      sources:
        - file: public:zhijiang/Train_reviews.csv
          format: zhijiang
          rationales: [public:zhijiang/Train_labels.csv]
      limit: 150
      balanced: true

classifiers:
  lstm:
    kind: lstm
    input:
      max_tokens: 128
      overlong: cut
    training:
      epochs: 4
      batch_size: 32
      learning_rate: 2.0e-3
      clip: 1.0
      keep: last
  bert-base:
    encoder: google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea
    input:
      max_tokens: 128
      overlong: cut
    training:
      epochs: 1
      batch_size: 16
      learning_rate: 3.0e-5
      head_learning_rate: 1.0e-3
      clip: 1.0
      keep: last
      freeze_word_embeddings: true

methods: [
  random, random+asw.rules, random+asw.tagger,
  attention, attention+asw.rules, attention+asw.tagger,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.tagger,
  lime, lime+asw.rules, lime+asw.tagger,
  relevance,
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
      conllu:  # other treebanks' test files serve for training: GSDSimp's own is the test here
        - public:ud-zh-gsdsimp/zh_gsdsimp-ud-dev.conllu
        - public:ud-zh-cfl/zh_cfl-ud-test.conllu
        - public:ud-zh-beginner/zh_beginner-ud-test.conllu
      test_conllu: [public:ud-zh-gsdsimp/zh_gsdsimp-ud-test.conllu]
      training:
        steps: 600
        batch_words: 1000
    tagger:  # stands in for SKEP
      encoder: google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea
      train:
        sources:
          - file: public:skep-bio/train_ext.txt
      training:
        epochs: 2
        batch_size: 8
        learning_rate: 5.0e-5
        head_learning_rate: 1.0e-3
        clip: 1.0
        freeze_word_embeddings: true
  gold:
    skep:
      sources:
        - file: public:skep-bio/test_ext.txt

rationale:
  preset: li
  length: 27.6

selectors: {}

retrain: []

evaluate:
  metrics: [token-f1, faithfulness, rbo]
  headline: lime

report:
  audit: null
  note: >-
    Trained on 3,000 ChnSentiCorp reviews. The gold of `spans` is the aspect and opinion spans of
    Zhijiang's reviews, which favours aggregation by construction.
