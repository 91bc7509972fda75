# Wagner and Foster's own settings. data/corpus/README.md names the files that you supply.
code: ../..

seeds: [11, 12, 13, 21, 22, 23, 31, 32, 33, 41, 42, 43]

data:
  labels: [negative, neutral, positive]
  train:
    sources:
      - file: public:semeval16/ABSA16_Laptops_Train_SB1_v2.xml
        domain: laptop
        rationales: [train.laptop.aio]
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
        domain: restaurant
        rationales: [train.restaurant.aio]
  evaluation:
    test:
      sources:
        - file: public:semeval16/EN_LAPT_SB1_TEST_.xml.gold
          domain: laptop
          rationales: [test.laptop.aio]
        - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
          domain: restaurant
          rationales: [test.restaurant.aio]
  overlap: keep  # the official split
  function_word_treebanks:
    - public:ud-en-ewt/en_ewt-ud-train.conllu
    - public:ud-en-ewt/en_ewt-ud-dev.conllu
    - public:ud-en-ewt/en_ewt-ud-test.conllu

classifiers:
  bert:
    encoder: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
    input:
      question: "{domain}: What do you think of the {attribute} of {entity}?"
      segment_ids: false
    head:
      hidden: [1536, 256]
      dropout: [0.2, 0.5, 0.1]
    training:
      epochs: 10
      patience: 7
      batch_size: 64
      learning_rate: 1.0e-5
      head_learning_rate: 3.0e-5
      warmup: 0
      schedule: constant
      mixed_precision: false

methods: [random, gradient, lime]

saliency:
  preset: wagner-foster
  lime:
    estimator: package  # `surrogate` estimates the same coefficients from far fewer queries
    queries: 10000

asw: {}

rationale:
  preset: wagner-foster

selectors: {}

retrain:
  - classifier: bert
    seeds: [11, 12, 13, 21, 22, 23, 31, 32, 33, 41, 42, 43,
            51, 52, 53, 61, 62, 63, 71, 72, 73, 81, 82, 83]
    conditions: [
      full, none,
      keep-random-25, drop-random-25, keep-random-50, drop-random-50, keep-random-75, drop-random-75,
    ]
  - classifier: bert
    conditions: [
      keep-gradient-25, drop-gradient-25, keep-gradient-50, drop-gradient-50, keep-gradient-75, drop-gradient-75,
      keep-lime-25, drop-lime-25, keep-lime-50, drop-lime-50, keep-lime-75, drop-lime-75,
      keep-human, drop-human, keep-union, drop-union,
    ]

evaluate:
  headline: lime

report: {}
