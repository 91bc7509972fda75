# Both domains, with three methods at three lengths.
code: ../..
seeds: [11]
data:
  labels: [negative, neutral, positive]
  overlap: keep
  train:
    sources:
      - file: public:semeval16/ABSA16_Laptops_Train_SB1_v2.xml
        domain: laptop
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
        domain: restaurant
  evaluation:
    test:
      sources:
        - file: public:semeval16/EN_LAPT_SB1_TEST_.xml.gold
          domain: laptop
        - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
          domain: restaurant
classifiers:
  minilm:
    encoder: sentence-transformers/all-MiniLM-L6-v2
    input: {question: "{domain}: What do you think of the {attribute} of {entity}?"}
methods: [random, gradient, lime]
saliency: {lime: {queries: 256}}
asw: {}
rationale: {}
selectors: {}
retrain:
  - classifier: minilm
    conditions: [
      full, none, keep-random-25, drop-random-25, keep-random-50, drop-random-50,
      keep-random-75, drop-random-75, keep-gradient-25, drop-gradient-25, keep-gradient-50,
      drop-gradient-50, keep-gradient-75, drop-gradient-75, keep-lime-25, drop-lime-25,
      keep-lime-50, drop-lime-50, keep-lime-75, drop-lime-75,
    ]
evaluate: {}
report: {}
