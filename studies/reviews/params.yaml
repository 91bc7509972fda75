# Builds absa:reviews, the model that comes with the package, from corpora that allow any use.
# `python -m studies.publish reviews` then copies its two adapters to absa/reviews.
code: ../..

seeds: [1]

data:
  labels: [negative, neutral, positive]
  train:
    sources:
      - file: public:mams/train.xml
      - {file: "public:dmaste/beauty/train.txt", passages: true}
      - {file: "public:dmaste/electronics/train.txt", passages: true}
      - {file: "public:dmaste/fashion/train.txt", passages: true}
      - {file: "public:dmaste/home/train.txt", passages: true}
  held_out:  # MAMS shares about a hundred sentences with SemEval, whose terms are narrower
    sources:
      - file: public:arts-rest/train.json
      - file: public:arts-rest/dev.json
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
      - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
  evaluation:
    test:
      sources:
        - file: public:mams/test.xml
    arts:
      sources:
        - file: public:arts-rest/rest_test_enriched.json
    grocery:  # a domain that it never saw
      sources:
        - {file: "public:dmaste/grocery/test.txt", passages: true}
  dev_share: 0.01

classifiers:
  reviews:
    encoder: distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
    input:
      overlong: cut
    head:
      pooling: aspect
    training:
      adapter: {rank: 6}
      join: 0.5
      epochs: 2
      batch_size: 16
      learning_rate: 7.0e-4
      head_learning_rate: 1.0e-3
      clip: 1.0
      mixed_precision: true
      keep: last

methods: [random, gated-gradient]

saliency: {}

asw:
  extractors:
    tagger:
      encoder: distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
      overlong: cut
      train:
        sources:
          - file: public:dmaste/beauty/train.txt
          - file: public:dmaste/electronics/train.txt
          - file: public:dmaste/fashion/train.txt
          - file: public:dmaste/home/train.txt
      training:
        adapter: {rank: 5}
        epochs: 2
        batch_size: 8
        learning_rate: 1.0e-3
        head_learning_rate: 2.0e-3
        clip: 1.0
        mixed_precision: true
  gold:
    grocery:
      sources:
        - file: public:dmaste/grocery/test.txt

rationale:
  length: 25

selectors: {}

retrain: []

evaluate:
  metrics: [agreement]

report:
  audit: null
  note: >-
    Trained on MAMS (Jiang et al. 2019) and DMASTE (Xu et al. 2023). The passages of grocery are cut
    around the opinions that its authors labelled.
