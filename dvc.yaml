# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check starter
    deps:
      - src/paralab
    params:
      - starter
    always_changed: false
    outs:
      - .code/starter/models.json:
          cache: false
  fetch:
    cmd: python -m paralab.study fetch starter
    deps:
      - src/paralab
      - .code/starter/models.json
    params:
      - starter
    always_changed: false
    outs:
      - .code/starter/corpus.json:
          cache: false
  code:
    foreach:
      prepare: 01_prepare
      corrupt: 02_corrupt
      adapt: 03_adapt
      pseudo_label: 04_pseudo_label
      self_supervise: 05_self_supervise
      tagged_finetune: 06_tagged_finetune
      evaluate: 07_evaluate
    do:
      cmd: python -m paralab.study code starter ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/starter/models.json
      params:
        - starter
      outs:
        - .code/starter/${key}.txt:
            cache: false
  prepare:
    cmd: python -m paralab.study run starter prepare
    deps:
      - .code/starter/prepare.txt
      - .code/starter/corpus.json
    params:
      - starter.seed
      - starter.prepare
    outs:
      - results/starter/work/prepare/train.jsonl
      - results/starter/work/prepare/dev.jsonl
      - results/starter/work/prepare/test.jsonl
      - results/starter/work/prepare/stage.json
      - results/starter/work/logs/prepare.json
      - results/starter/work/logs/prepare.ipynb
  corrupt:
    cmd: python -m paralab.study run starter corrupt
    deps:
      - .code/starter/corrupt.txt
      - .code/starter/prepare.seal
    params:
      - starter.seed
      - starter.corrupt
      - starter.adapt.epochs
    outs:
      - results/starter/work/corrupt/pairs.jsonl
      - results/starter/work/corrupt/dev.jsonl
      - results/starter/work/corrupt/stage.json
      - results/starter/work/logs/corrupt.json
      - results/starter/work/logs/corrupt.ipynb
  adapt:
    cmd: python -m paralab.study run starter adapt
    deps:
      - .code/starter/adapt.txt
      - .code/starter/corrupt.seal
    params:
      - starter.seed
      - starter.lang
      - starter.backbone
      - starter.corrupt.variant
      - starter.adapt
      - starter.launch
    outs:
      - results/starter/work/adapt/model
      - results/starter/work/adapt/losses.jsonl
      - results/starter/work/adapt/stage.json
      - results/starter/work/logs/adapt.json
      - results/starter/work/logs/adapt.ipynb
  pseudo_label:
    cmd: python -m paralab.study run starter pseudo_label
    deps:
      - .code/starter/pseudo_label.txt
      - .code/starter/prepare.seal
      - .code/starter/adapt.seal
    params:
      - starter.seed
      - starter.lang
      - starter.decode
      - starter.pseudo_label
      - starter.scorers
      - starter.launch
    outs:
      - results/starter/work/pseudo_label/pairs.jsonl
      - results/starter/work/pseudo_label/stage.json
      - results/starter/work/logs/pseudo_label.json
      - results/starter/work/logs/pseudo_label.ipynb
  self_supervise:
    cmd: python -m paralab.study run starter self_supervise
    deps:
      - .code/starter/self_supervise.txt
      - .code/starter/prepare.seal
      - .code/starter/pseudo_label.seal
    params:
      - starter.seed
      - starter.lang
      - starter.backbone
      - starter.decode
      - starter.pseudo_label
      - starter.scorers
      - starter.self_supervise
      - starter.launch
    outs:
      - results/starter/work/self_supervise/model
      - results/starter/work/self_supervise/losses.jsonl
      - results/starter/work/self_supervise/stage.json
      - results/starter/work/logs/self_supervise.json
      - results/starter/work/logs/self_supervise.ipynb
  tagged_finetune:
    cmd: python -m paralab.study run starter tagged_finetune
    deps:
      - .code/starter/tagged_finetune.txt
      - .code/starter/prepare.seal
      - .code/starter/pseudo_label.seal
      - .code/starter/self_supervise.seal
    params:
      - starter.seed
      - starter.lang
      - starter.tagged_finetune
      - starter.scorers.ner
      - starter.launch
    outs:
      - results/starter/work/tagged_finetune/model
      - results/starter/work/tagged_finetune/losses.jsonl
      - results/starter/work/tagged_finetune/stage.json
      - results/starter/work/logs/tagged_finetune.json
      - results/starter/work/logs/tagged_finetune.ipynb
  evaluate:
    cmd: python -m paralab.study run starter evaluate
    deps:
      - .code/starter/evaluate.txt
      - .code/starter/prepare.seal
      - .code/starter/corrupt.seal
      - .code/starter/adapt.seal
      - .code/starter/pseudo_label.seal
      - .code/starter/self_supervise.seal
      - .code/starter/tagged_finetune.seal
    params:
      - starter.seed
      - starter.lang
      - starter.decode
      - starter.evaluate
      - starter.scorers
    outs:
      - results/starter/work/evaluate/sentences.csv
      - results/starter/work/evaluate/outputs.jsonl
      - results/starter/work/evaluate/candidates.jsonl
      - results/starter/work/evaluate/stage.json
      - results/starter/work/logs/evaluate.json
      - results/starter/work/logs/evaluate.ipynb
      - results/starter/run.json:
          cache: false
      - results/starter/metrics.json:
          cache: false
      - results/starter/summary.json:
          cache: false
      - results/starter/intervals.json:
          cache: false
      - results/starter/gains.json:
          cache: false
      - results/starter/sentences.csv:
          cache: false
      - results/starter/losses.csv:
          cache: false
      - results/starter/outputs.jsonl:
          cache: false
  seal:
    foreach:
      - prepare
      - corrupt
      - adapt
      - pseudo_label
      - self_supervise
      - tagged_finetune
      - evaluate
    do:
      cmd: python -m paralab.study seal starter ${item}
      deps:
        - results/starter/work/${item}
      outs:
        - .code/starter/${item}.seal:
            cache: false
            persist: true
  report:
    cmd: python -m paralab.study refresh
    deps:
      - results/starter/run.json
      - results/starter/metrics.json
      - results/starter/summary.json
      - results/starter/intervals.json
      - results/starter/gains.json
      - results/starter/sentences.csv
      - results/starter/losses.csv
      - results/starter/outputs.jsonl
      - results/qqp/run.json
      - results/qqp/metrics.json
      - results/qqp/summary.json
      - results/qqp/intervals.json
      - results/qqp/gains.json
      - results/qqp/sentences.csv
      - results/qqp/losses.csv
      - results/paranmt/run.json
      - results/paranmt/metrics.json
      - results/paranmt/summary.json
      - results/paranmt/intervals.json
      - results/paranmt/gains.json
      - results/paranmt/sentences.csv
      - results/paranmt/losses.csv
      - results/experiments/search/result.json
      - results/experiments/seeds/result.json
      - results/experiments/corruption/result.json
      - results/experiments/syntax/result.json
      - results/experiments/grammar/result.json
      - results/experiments/self_supervision/result.json
      - results/experiments/blocking/result.json
      - results/experiments/metric/result.json
      - results/experiments/agreement/result.json
      - results/experiments/untrained/result.json
      - results/experiments/ratings/result.json
      - results/experiments/ratings/head_to_head.csv
      - results/experiments/ratings/likert.csv
      - results/experiments/baselines/result.json
      - results/experiments/baselines/sentences.csv
      - results/experiments/candidates/result.json
      - results/experiments/candidates/sentences.csv
      - results/experiments/paper_recipe/result.json
      - results/experiments/paper_recipe/sentences.csv
      - results/experiments/filtered/result.json
      - results/experiments/filtered/sentences.csv
      - results/experiments/decoder_only/result.json
      - results/experiments/decoder_only/sentences.csv
      - results/experiments/headline/result.json
      - results/experiments/first_questions/result.json
      - results/experiments/failures/result.json
      - results/experiments/transfer/result.json
      - results/experiments/peers/result.json
      - results/selective/auto_tagger/result.json
      - results/selective/seeds/result.json
      - results/selective/mscoco/result.json
      - results/selective/mscoco/sentences.csv
      - results/selective/comqa/result.json
      - results/selective/comqa/sentences.csv
      - results/selective/parabank/result.json
      - results/selective/parabank/sentences.csv
      - results/selective/qqp/result.json
      - results/selective/qqp/sentences.csv
      - results/selective/atec/result.json
      - results/selective/atec/sentences.csv
      - results/selective/table/result.json
      - results/selective/metrics.json
      - results/selective/leak/result.json
      - results/selective/diversity/result.json
      - results/selective/together/result.json
      - results/selective/chinese/result.json
      - results/selective/cross_lingual/result.json
      - results/judge/examples/result.json
      - results/judge/train_judge/result.json
      - results/judge/judge/result.json
      - results/judge/train_checker/result.json
      - results/judge/checker/result.json
      - results/judge/rivals/result.json
      - results/judge/own_rivals/result.json
      - results/judge/evaluate/result.json
      - results/judge/ablation/result.json
      - results/release/pairs/result.json
      - results/release/backbones/result.json
      - results/release/bake_off/result.json
      - results/release/train/result.json
      - results/release/train_labs/result.json
      - results/release/self_training/result.json
      - results/release/dial/result.json
      - results/release/evaluate/result.json
      - results/release/evaluate/sentences.csv
      - results/release/metrics.json
      - results/release/summary.json
      - results/release/peers/result.json
      - results/release/prompts/result.json
      - results/reading.json
      - results/release/read_pairs/result.json
      - results/release/read_bake_off/result.json
      - results/release/read_self_training/result.json
      - results/release/read_dial/result.json
      - results/augmentation/hwu64/result.json
      - results/augmentation/banking77/result.json
      - results/augmentation/snips/result.json
      - results/augmentation/evaluate/result.json
      - results/lab/ablate/result.json
      - results/lab/ablate/sentences.csv
      - results/lab/metrics.json
      - results/lab/summary.json
      - src/paralab
      - notebooks
      - params.yaml
    outs:
      - results/report.md:
          cache: false
      - results/tables:
          cache: false
      - results/cite:
          cache: false
      - results/starter/figures/scores.png:
          cache: false
      - results/starter/figures/losses.png:
          cache: false
      - results/qqp/figures/scores.png:
          cache: false
      - results/qqp/figures/losses.png:
          cache: false
      - results/paranmt/figures/scores.png:
          cache: false
      - results/paranmt/figures/losses.png:
          cache: false
      - results/experiments/seeds/figure.png:
          cache: false
      - results/experiments/corruption/figure.png:
          cache: false
      - results/experiments/syntax/figure.png:
          cache: false
      - results/experiments/grammar/figure.png:
          cache: false
      - results/experiments/self_supervision/figure.png:
          cache: false
      - results/experiments/blocking/figure.png:
          cache: false
      - results/experiments/metric/figure.png:
          cache: false
      - results/experiments/agreement/figure.png:
          cache: false
      - results/experiments/untrained/figure.png:
          cache: false
      - results/experiments/baselines/figure.png:
          cache: false
      - results/experiments/candidates/figure.png:
          cache: false
      - results/experiments/decoder_only/figure.png:
          cache: false
      - results/experiments/headline/figure.png:
          cache: false
      - results/experiments/failures/figure.png:
          cache: false
      - results/experiments/transfer/figure.png:
          cache: false
      - results/experiments/peers/figure.png:
          cache: false
      - results/selective/auto_tagger/figure.png:
          cache: false
      - results/selective/seeds/figure.png:
          cache: false
      - results/selective/mscoco/figure.png:
          cache: false
      - results/selective/comqa/figure.png:
          cache: false
      - results/selective/parabank/figure.png:
          cache: false
      - results/selective/qqp/figure.png:
          cache: false
      - results/selective/atec/figure.png:
          cache: false
      - results/selective/table/figure.png:
          cache: false
      - results/selective/leak/figure.png:
          cache: false
      - results/selective/diversity/figure.png:
          cache: false
      - results/selective/together/figure.png:
          cache: false
      - results/selective/chinese/figure.png:
          cache: false
      - results/selective/cross_lingual/figure.png:
          cache: false
      - results/judge/evaluate/figure.png:
          cache: false
      - results/release/evaluate/figure.png:
          cache: false
      - results/augmentation/evaluate/figure.png:
          cache: false
metrics:
  - results/starter/summary.json
plots:
  - results/starter/sentences.csv:
      template: grouped
      x: self_bleu
      y: bert_ibleu
  - results/starter/losses.csv:
      template: grouped
      x: step
      y: loss
  - results/starter/figures
