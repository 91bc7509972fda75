# Li et al.'s English grid on public stand-ins.
code: ../..
seeds: [1]
data:
  labels: [negative, positive]
  train: {sources: [{file: public:sst2/stsa.binary.train, format: sst2}]}
  evaluation:
    test: {sources: [{file: public:sst2/stsa.binary.test, format: sst2}]}
    people: {sources: [{file: public:jakobsen23/SST_annot_after_processing.csv, format: jakobsen}]}
    trees: {sources: [{file: public:sst-trees/test.txt, format: sst-trees}], limit: 263}
    pairs: {sources: [{file: public:dutrust-sample/senti_en, format: benchmark}]}
classifiers:
  lstm:
    kind: lstm
    training: {epochs: 12, batch_size: 64, learning_rate: 4.0e-4, keep: last}
  roberta: {encoder: FacebookAI/roberta-base, training: {epochs: 1}}
methods: [
  random, random+asw.rules, random+asw.aste,
  attention, attention+asw.rules, attention+asw.aste,
  integrated-gradients, integrated-gradients+asw.rules, integrated-gradients+asw.aste,
  lime, lime+asw.rules, lime+asw.aste,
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
      conllu: [public:ud-en-ewt/en_ewt-ud-train.conllu]
    aste:
      kind: span-aste
      encoder: google-bert/bert-base-uncased
      train: {sources: [{file: public:aste-v2/14lap/train_triplets.txt, format: aste}]}
      dev: {sources: [{file: public:aste-v2/14lap/dev_triplets.txt, format: aste}]}
rationale: {length: 20.1, rounding: up, sign: signed, ties: earlier, removal: delete}
selectors: {}
retrain: []
evaluate: {metrics: [token-f1, map, faithfulness, rbo, eraser]}
report: {}
