# The model and the sentences of `make benchmark`, which runs this only as far as `finetune`.
code: ../..

seeds: [11]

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
      question: "{domain}: What do you think of the {attribute} of {entity}?"
    training:
      epochs: 3
      batch_size: 32
      learning_rate: 1.0e-4
      head_learning_rate: 1.0e-3
      clip: 1.0
      keep: last  # the rate has decayed to zero by then, and 273 dev items cannot rank epochs
      freeze_word_embeddings: true

methods: [gradient]
saliency: {}
asw: {}
rationale: {}
selectors: {}
retrain: []
evaluate: {}
report: {}
