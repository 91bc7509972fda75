# One pipeline for every study; params.yaml makes the difference.
#
#   prepare -> finetune -> saliency -> asw-aggregate -> select -> mask-derive -> roar-train -> evaluate -> report
#       \-> asw-extract ---------------^                    \-> probe, evaluator --------------^
#   finetune -> audit -> report
#
# A stage fans out over seeds, methods and conditions itself, and keeps each finished job in the
# user's cache: running it again repeats only what is new. out/jobs takes those jobs to a clone.
stages:
  prepare:
    desc: Read the corpus into sets of examples, with a dev split for each seed.
    cmd: python ${code}/stages/prepare.py
    params: [data, seeds, retrain, selectors, asw]
    deps:
      - data/corpus
      - ${code}/stages/prepare.py
      - ${code}/absa/study/extractor_data.py
      - ${code}/absa/study/prepare.py
      # The code that the stages share. Later ones name each part by its anchor.
      - &base ${code}/absa/base
      - &records ${code}/absa/records.py
      - &settings ${code}/absa/settings
      - &data ${code}/absa/data
      - &jobs ${code}/absa/jobs
      - &models ${code}/absa/models
      - &saliency ${code}/absa/saliency
      - &asw ${code}/absa/asw
      - &rationales ${code}/absa/rationales
      - &evaluation ${code}/absa/evaluation
      - &layout ${code}/absa/study/layout.py
      - &params ${code}/absa/study/params.py
      - &plan ${code}/absa/study/plan.py
      - &requirements ${code}/absa/study/requirements.py
      - &steps ${code}/absa/study/steps.py
      - &stage ${code}/stages/_stage.py
    outs: [data/prepared]

  finetune:
    desc: Train each classifier on the unmasked data, once for each seed.
    cmd: python ${code}/stages/finetune.py
    params: [data, seeds, classifiers, saliency]
    deps: [
      data/prepared,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/finetune.py",
      "${code}/absa/study/finetune.py", "${code}/absa/study/jobs"]
    outs: [out/models, out/jobs/finetune: {persist: true}]

  saliency:
    desc: Score each word by each method.
    cmd: python ${code}/stages/saliency.py
    params: [data, seeds, classifiers, methods, retrain, selectors, saliency]
    deps: [
      data/prepared, out/models,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/saliency.py", "${code}/absa/study/jobs",
      "${code}/absa/study/saliency.py"]
    outs: [out/saliency, out/jobs/saliency: {persist: true}]

  asw-extract:
    desc: Find groups of aspect and opinion words.
    cmd: python ${code}/stages/asw_extract.py
    params: [data, seeds, classifiers, methods, retrain, selectors, asw]
    deps: [
      data/prepared,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/asw_extract.py",
      "${code}/absa/study/asw_extract.py"]
    outs: [out/groups, out/jobs/asw-extract: {persist: true}]

  asw-aggregate:
    desc: Aggregate the scores over those groups, for each +asw method.
    cmd: python ${code}/stages/asw_aggregate.py
    params: [data, seeds, classifiers, methods, retrain, selectors, asw, rationale]
    deps: [
      out/saliency, out/groups,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/asw_aggregate.py",
      "${code}/absa/study/asw_aggregate.py"]
    outs: [out/aggregated]

  select:
    desc: Fit each selector, and have it choose a rationale for each example.
    cmd: python ${code}/stages/select_words.py
    params: [data, seeds, classifiers, methods, retrain, selectors, rationale]
    deps: [
      data/prepared, out/models, out/saliency, out/aggregated,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/select_words.py",
      "${code}/absa/study/cross_fitting.py", "${code}/absa/study/jobs", "${code}/absa/study/select.py"]
    outs: [out/rationales, out/jobs/select: {persist: true}]

  probe:
    desc: Ask the classifier about each rationale alone, and about the text without it.
    cmd: python ${code}/stages/probe.py
    params: [data, seeds, classifiers, methods, retrain, selectors, rationale, evaluate]
    deps: [
      data/prepared, out/models, out/saliency, out/aggregated, out/rationales,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/probe.py", "${code}/absa/study/jobs"]
    outs: [out/probes, out/jobs/probe: {persist: true}]

  audit:
    desc: Find each classifier's shortcuts, biases and weak spots on each evaluation set.
    cmd: python ${code}/stages/audit.py
    params: [data, seeds, classifiers, report]
    deps: [
      data/prepared, out/models, &auditing "${code}/absa/auditing",
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *requirements, *steps, *stage, "${code}/stages/audit.py", "${code}/absa/study/jobs"]
    outs: [out/audits, out/jobs/audit: {persist: true}]

  mask-derive:
    desc: Work out which words each retraining run may see.
    cmd: python ${code}/stages/mask_derive.py
    params: [seeds, retrain, rationale, saliency]
    deps: [
      data/prepared, out/models, out/saliency, out/aggregated, out/rationales,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/mask_derive.py",
      "${code}/absa/study/mask_derive.py"]
    outs: [out/masks]

  roar-train:
    desc: Retrain from the pretrained weights under each condition.
    cmd: python ${code}/stages/roar_train.py
    params: [data, seeds, classifiers, retrain, rationale, saliency, asw]
    deps: [
      data/prepared, out/models, out/groups, out/masks,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/roar_train.py",
      "${code}/absa/study/asw_aggregate.py", "${code}/absa/study/finetune.py", "${code}/absa/study/jobs",
      "${code}/absa/study/roar_train.py", "${code}/absa/study/saliency.py"]
    outs: [out/retrained, out/jobs/roar-train: {persist: true}]

  evaluator:
    desc: Train one model on randomly masked texts, and score every keep and drop condition with it.
    cmd: python ${code}/stages/evaluator.py
    params: [data, seeds, classifiers, methods, retrain, selectors, rationale, saliency, evaluate]
    deps: [
      data/prepared, out/models, out/saliency, out/aggregated, out/rationales,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/evaluator.py",
      "${code}/absa/study/finetune.py", "${code}/absa/study/jobs", "${code}/absa/study/mask_derive.py"]
    outs: [out/evaluator, out/jobs/evaluator: {persist: true}]

  evaluate:
    desc: Measure accuracy under each condition, faithfulness, and agreement with the human rationales.
    cmd: python ${code}/stages/evaluate.py
    params: [data, seeds, classifiers, methods, retrain, selectors, asw, rationale, evaluate]
    deps: [
      data/prepared, out/models, out/saliency, out/groups, out/aggregated, out/rationales,
      out/probes, out/masks, out/retrained, out/evaluator,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/evaluate.py",
      "${code}/absa/study/evaluate"]
    outs:
      - out/evaluation
      - metrics/data.json: {cache: false}
      - metrics/classifiers.json: {cache: false}
      - metrics/roar.json: {cache: false}
      - metrics/controls.json: {cache: false}
      - metrics/evaluator.json: {cache: false}
      - metrics/agreement.json: {cache: false}
      - metrics/measures.json: {cache: false}
      - metrics/selectors.json: {cache: false}
      - metrics/extractors.json: {cache: false}
      - metrics/words.json: {cache: false}
      - metrics/roar-curves.csv: {cache: false}
      - metrics/agreement-curves.csv: {cache: false}
    metrics:
      - metrics/summary.json: {cache: false}

  report:
    desc: Draw the figures and tables, and write the HTML report.
    cmd: python ${code}/stages/report.py
    params: [data, seeds, classifiers, methods, saliency, asw, rationale, selectors, retrain, evaluate, report]
    deps: [
      data/prepared, out/saliency, out/aggregated, out/evaluation, metrics/data.json,
      metrics/classifiers.json, metrics/roar.json, metrics/controls.json, metrics/evaluator.json, metrics/agreement.json,
      metrics/measures.json, metrics/selectors.json, metrics/extractors.json, metrics/words.json,
      out/audits, "${code}/absa/report", "${code}/absa/results/explanation.py", *auditing,
      *base, *records, *settings, *data, *jobs, *models, *saliency, *asw, *rationales, *evaluation,
      *layout, *params, *plan, *requirements, *steps, *stage, "${code}/stages/report.py", "${code}/absa/study/evaluate"]
    outs:
      - out/report.html
      - out/heat-maps
      - plots: {cache: false}

plots:
  - metrics/roar-curves.csv:
      template: ${code}/stages/curves.vega.json
      title: Accuracy after retraining
      x: length
      y: accuracy
      x_label: Rationale length (% of the words)
      y_label: Test accuracy (%)
  - metrics/agreement-curves.csv:
      template: ${code}/stages/curves.vega.json
      title: Agreement with the human rationales
      x: length
      y: f
      x_label: Rationale length (% of the words)
      y_label: Weighted F (%)
