# SemEval-2016 task 5, laptops and restaurants, with a small encoder in BERT-base's place.
code: ../..

seeds: [11]  # the model that is explained. Retraining has more, below

data:
  labels: [negative, neutral, positive]
  train:
    sources:
      - file: public:semeval16/ABSA16_Laptops_Train_SB1_v2.xml
        domain: laptop
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
        domain: restaurant
        rationales:  # opinion phrases stand in for the paper's sentiment expressions
          - public:asqp-rest16/train.txt
          - public:asqp-rest16/dev.txt
          - public:acos-rest16/rest16_quad_train.tsv
          - public:acos-rest16/rest16_quad_dev.tsv
  evaluation:
    test:
      sources:
        - file: public:semeval16/EN_LAPT_SB1_TEST_.xml.gold
          domain: laptop
        - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
          domain: restaurant
          rationales:
            - public:asqp-rest16/test.txt
            - public:acos-rest16/rest16_quad_test.tsv
  dev_share: 0.05
  overlap: keep  # the official split, in which a few short sentences are on both sides
  function_word_treebanks:
    - public:ud-en-ewt/en_ewt-ud-train.conllu
    - public:ud-en-ewt/en_ewt-ud-dev.conllu
    - public:ud-en-ewt/en_ewt-ud-test.conllu

classifiers:
  minilm:
    encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    input:
      question: "{entity} {attribute}"  # a third fewer tokens than with the paper's
    head:
      pooling: attention
    training:
      adapter: {rank: 16}
      join: 0.5
      weigh: 0.35
      epochs: 3
      batch_size: 16
      learning_rate: 8.0e-4
      head_learning_rate: 2.0e-3
      clip: 1.0
      mixed_precision: true
      keep: last  # the rate has decayed to zero by then, and 273 dev items cannot rank epochs

methods: [random, gradient, lime, gated-gradient, search]

saliency:
  preset: wagner-foster
  lime:
    queries: 64

asw: {}

rationale:
  preset: wagner-foster

selectors: {}

retrain:
  - classifier: minilm
    seeds: [11, 12, 13, 21, 22]
    reuse_rationales: true  # LIME on the training set takes as long as a dozen trainings
    conditions: [
      full, none,
      keep-random-25, drop-random-25, keep-gradient-25, drop-gradient-25,
      keep-lime-25, drop-lime-25, keep-gated-gradient-25, drop-gated-gradient-25,
    ]

evaluate:
  headline: lime
  evaluator:
    lengths: [25, 50, 75]
    epochs: 4

report:
  audit: null
  note: >-
    SemEval-2016 with MiniLM. The human rationales are the opinion phrases of ASQP and ACOS, for
    restaurants only. They are much shorter than the paper's, so agreement is not comparable.
