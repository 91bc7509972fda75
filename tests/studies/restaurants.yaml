# The items with human phrases: three seeds, and more conditions for the first.
code: ../..
seeds: [11, 12, 13]
data:
  labels: [negative, neutral, positive]
  overlap: keep
  require_rationales: true
  train:
    sources:
      - file: public:semeval16/ABSA16_Restaurants_Train_SB1_v2.xml
        domain: restaurant
        rationales: [public:asqp-rest16/train.txt, public:asqp-rest16/dev.txt]
  evaluation:
    test:
      sources:
        - file: public:semeval16/EN_REST_SB1_TEST.xml.gold
          domain: restaurant
          rationales: [public:asqp-rest16/test.txt]
classifiers:
  minilm:
    encoder: sentence-transformers/all-MiniLM-L6-v2
    input: {question: "{domain}: What do you think of the {attribute} of {entity}?"}
methods: [random, gradient, lime, random+asw, lime+asw]
saliency: {lime: {queries: 256}}
asw:
  extractors:
    tagger: {encoder: sentence-transformers/all-MiniLM-L6-v2}
rationale: {}
selectors:
  fixed: {kind: fixed, value: 25}
  adaptive: {kind: threshold}
retrain:
  - classifier: minilm
    conditions: [full, none, keep-human, drop-human, keep-union, drop-union]
  - classifier: minilm
    seeds: [11]
    conditions: [
      keep-random-25, drop-random-25, keep-gradient-25, drop-gradient-25, keep-lime-25,
      drop-lime-25, keep-lime+asw-25, drop-lime+asw-25, keep-random+asw-25, drop-random+asw-25,
      keep-lime-adaptive, drop-lime-adaptive, pattern-lime-adaptive,
    ]
evaluate: {}
report: {}
