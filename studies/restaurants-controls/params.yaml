# The data and classifier of `restaurants`, with the retraining that needs no LIME.
# Gradients and random scores have no sign, so `+asw` differs from them by aggregation alone.
code: ../..

seeds: [11]  # the model that is explained. Retraining has more, below

data:
  labels: [negative, neutral, positive]
  train:
    sources:
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
        domain: restaurant
        rationales:
          - public:asqp-rest16/train.txt
          - public:asqp-rest16/dev.txt
          - public:acos-rest16/rest16_quad_train.tsv
          - public:acos-rest16/rest16_quad_dev.tsv
  evaluation:
    test:
      sources:
        - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
          domain: restaurant
          rationales:
            - public:asqp-rest16/test.txt
            - public:acos-rest16/rest16_quad_test.tsv
  require_rationales: true
  function_word_treebanks:
    - public:ud-en-ewt/en_ewt-ud-train.conllu
    - public:ud-en-ewt/en_ewt-ud-dev.conllu
    - public:ud-en-ewt/en_ewt-ud-test.conllu

classifiers:
  minilm:
    encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    input:
      question: "{entity} {attribute}"  # a third fewer tokens than the paper's question
    training:
      epochs: 4
      batch_size: 16
      learning_rate: 1.0e-4
      head_learning_rate: 1.0e-3
      clip: 1.0
      keep: last
      freeze_word_embeddings: true

methods: [random, gradient, random+asw, gradient+asw]

saliency:
  preset: wagner-foster

asw:
  aggregation:
    preset: li
  extractors:
    tagger:
      encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      training:
        epochs: 4
        batch_size: 16
        learning_rate: 2.0e-4
        head_learning_rate: 2.0e-3
        freeze_word_embeddings: true

rationale:
  preset: wagner-foster
  length: 25

selectors:
  fixed: {kind: fixed, value: 25}
  adaptive: {kind: threshold, value: 0.5}  # the default of `absa explain`

retrain:
  - classifier: minilm
    seeds: [11, 12, 13]
    conditions: [full, none, drop-human, keep-union, drop-union]
  - classifier: minilm
    conditions: [
      keep-gradient-25, drop-gradient-25, keep-gradient+asw-25, drop-gradient+asw-25,
      keep-gradient-adaptive, pattern-gradient-adaptive, keep-random+asw-25, drop-random+asw-25,
    ]

evaluate:
  metrics: [agreement, token-f1, faithfulness]
  headline: gradient

report:
  note: >-
    SemEval-2016 restaurants with MiniLM. The human rationales of `test` are the opinion phrases of
    ASQP and ACOS. They are much shorter than the paper's, so agreement is not comparable.
