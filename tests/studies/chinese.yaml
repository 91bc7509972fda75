# Li et al.'s Chinese grid on public stand-ins.
code: ../..
seeds: [1]
data:
  language: zh
  labels: [negative, positive]
  train: {sources: [{file: public:chnsenticorp/train.tsv, format: chnsenticorp}], limit: 3000}
  evaluation:
    spans:
      sources:
        - file: public:zhijiang/Train_reviews.csv
          format: zhijiang
          rationales: [public:zhijiang/Train_labels.csv]
      limit: 300
      balanced: true
classifiers:
  lstm:
    kind: lstm
    training: {epochs: 12, batch_size: 64, learning_rate: 4.0e-4, keep: last}
  bert:
    encoder: google-bert/bert-base-chinese
    input: {max_tokens: 256, overlong: cut}
methods: [
  random, random+asw.rules, random+asw.tagger,
  attention, attention+asw.rules, attention+asw.tagger,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.tagger,
  lime, lime+asw.rules, lime+asw.tagger,
]
saliency:
  removal: delete
  integrated_gradients: {points: 25}
  lime: {queries: 256, features: types}
asw:
  extractors:
    rules:
      kind: dependency
      parser: trained
      conllu: [public:ud-zh-gsdsimp/zh_gsdsimp-ud-dev.conllu]
    tagger:
      encoder: google-bert/bert-base-chinese
      train: {sources: [{file: public:skep-bio/train_ext.txt, format: bio}]}
rationale: {length: 27.6, rounding: up, sign: signed, ties: earlier, removal: delete}
selectors: {}
retrain: []
evaluate: {metrics: [token-f1, map, faithfulness, rbo, eraser]}
report: {}
