# SemEval-2016's restaurant opinions that have a human phrase: people's rationales against
# automatic and aggregated ones, retraining on people's, and how long a rationale should be.
code: ../..

seeds: [11, 12, 13]  # the models that are explained. Retraining has more, below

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
    # Other texts, marked by other people. The classifier and the selectors stay as they are.
    jakobsen-sst:
      sources:
        - file: public:jakobsen23/SST_annot_after_processing.csv
          aspect: RESTAURANT#GENERAL
    jakobsen-dynasent:
      sources:
        - file: public:jakobsen23/dynasent_annot_after_processing.csv
          aspect: RESTAURANT#GENERAL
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
    head:
      pooling: attention
    training:  # as in semeval16
      adapter: {rank: 16}
      join: 0.5
      weigh: 0.35
      epochs: 3
      batch_size: 16
      learning_rate: 8.0e-4
      head_learning_rate: 2.0e-3
      clip: 1.0
      mixed_precision: true
      keep: last

methods: [
  random, random+asw.all, random+asw.own,
  gradient, gradient+asw.all,
  lime, lime+asw.all, lime+asw.own,
  gated-gradient,
]

saliency:
  preset: wagner-foster
  lime:
    queries: 64

asw:
  variants:  # both rank by absolute score, as the plain methods do
    all: {extractor: tagger, groups: all}  # Li et al.'s
    own: {extractor: tagger, groups: aspect}  # the default
  extractors:
    tagger:
      encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      folds: 3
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
  fixed: {kind: fixed, tune: true}  # the first fixed one is what the others are compared with
  half: {kind: threshold, value: 0.5}
  spans: {kind: threshold, value: 0.5, span_cost: 0.3}
  elbow: {kind: elbow}
  sufficient: {kind: sufficient, value: 0.9}
  tuned: {kind: threshold, tune: true}
  fitted: {kind: fitted}

retrain:
  - classifier: minilm
    seeds: [11, 12, 13, 21, 22]
    folds: 2  # the test set has few sentences whose opinions differ
    conditions: [full, keep-human, drop-human, drop-union]
  - classifier: minilm
    conditions: [none, keep-union]

evaluate:
  metrics: [agreement, token-f1, faithfulness]
  headline: lime
  evaluator: {}

report:
  audit: null
  note: >-
    SemEval-2016 restaurants with MiniLM. The human rationales of `test` are the opinion phrases of
    ASQP and ACOS. They are much shorter than the paper's, so agreement is not comparable.
