# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check ablation
    deps:
      - src/paralab
    params:
      - ablation
    always_changed: true
    outs:
      - .code/ablation/models.json:
          cache: false
    wdir: ../..
  fetch:
    cmd: python -m paralab.study fetch ablation
    deps:
      - src/paralab
      - .code/ablation/models.json
    params:
      - ablation
    always_changed: true
    outs:
      - .code/ablation/corpus.json:
          cache: false
    wdir: ../..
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
      cmd: python -m paralab.study code ablation ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/ablation/models.json
      params:
        - ablation
      outs:
        - .code/ablation/${key}.txt:
            cache: false
      wdir: ../..
  prepare:
    cmd: python -m paralab.study run ablation prepare
    deps:
      - .code/ablation/prepare.txt
      - .code/ablation/corpus.json
    params:
      - ablation.seed
      - ablation.prepare
    outs:
      - results/ablation/work/prepare/train.jsonl
      - results/ablation/work/prepare/dev.jsonl
      - results/ablation/work/prepare/test.jsonl
      - results/ablation/work/prepare/stage.json
      - results/ablation/work/logs/prepare.json
      - results/ablation/work/logs/prepare.ipynb
    wdir: ../..
  corrupt:
    cmd: python -m paralab.study run ablation corrupt
    deps:
      - .code/ablation/corrupt.txt
      - .code/ablation/prepare.seal
    params:
      - ablation.seed
      - ablation.corrupt
      - ablation.adapt.epochs
    outs:
      - results/ablation/work/corrupt/pairs.jsonl
      - results/ablation/work/corrupt/dev.jsonl
      - results/ablation/work/corrupt/stage.json
      - results/ablation/work/logs/corrupt.json
      - results/ablation/work/logs/corrupt.ipynb
    wdir: ../..
  adapt:
    cmd: python -m paralab.study run ablation adapt
    deps:
      - .code/ablation/adapt.txt
      - .code/ablation/corrupt.seal
    params:
      - ablation.seed
      - ablation.lang
      - ablation.backbone
      - ablation.corrupt.variant
      - ablation.adapt
      - ablation.launch
    outs:
      - results/ablation/work/adapt/model
      - results/ablation/work/adapt/losses.jsonl
      - results/ablation/work/adapt/stage.json
      - results/ablation/work/logs/adapt.json
      - results/ablation/work/logs/adapt.ipynb
    wdir: ../..
  pseudo_label:
    cmd: python -m paralab.study run ablation pseudo_label
    deps:
      - .code/ablation/pseudo_label.txt
      - .code/ablation/prepare.seal
      - .code/ablation/adapt.seal
    params:
      - ablation.seed
      - ablation.lang
      - ablation.decode
      - ablation.pseudo_label
      - ablation.scorers
      - ablation.launch
    outs:
      - results/ablation/work/pseudo_label/pairs.jsonl
      - results/ablation/work/pseudo_label/stage.json
      - results/ablation/work/logs/pseudo_label.json
      - results/ablation/work/logs/pseudo_label.ipynb
    wdir: ../..
  self_supervise:
    cmd: python -m paralab.study run ablation self_supervise
    deps:
      - .code/ablation/self_supervise.txt
      - .code/ablation/prepare.seal
      - .code/ablation/pseudo_label.seal
    params:
      - ablation.seed
      - ablation.lang
      - ablation.backbone
      - ablation.decode
      - ablation.pseudo_label
      - ablation.scorers
      - ablation.self_supervise
      - ablation.launch
    outs:
      - results/ablation/work/self_supervise/model
      - results/ablation/work/self_supervise/losses.jsonl
      - results/ablation/work/self_supervise/stage.json
      - results/ablation/work/logs/self_supervise.json
      - results/ablation/work/logs/self_supervise.ipynb
    wdir: ../..
  tagged_finetune:
    cmd: python -m paralab.study run ablation tagged_finetune
    deps:
      - .code/ablation/tagged_finetune.txt
      - .code/ablation/prepare.seal
      - .code/ablation/pseudo_label.seal
      - .code/ablation/self_supervise.seal
    params:
      - ablation.seed
      - ablation.lang
      - ablation.tagged_finetune
      - ablation.scorers.ner
      - ablation.launch
    outs:
      - results/ablation/work/tagged_finetune/model
      - results/ablation/work/tagged_finetune/losses.jsonl
      - results/ablation/work/tagged_finetune/stage.json
      - results/ablation/work/logs/tagged_finetune.json
      - results/ablation/work/logs/tagged_finetune.ipynb
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run ablation evaluate
    deps:
      - .code/ablation/evaluate.txt
      - .code/ablation/prepare.seal
      - .code/ablation/corrupt.seal
      - .code/ablation/adapt.seal
      - .code/ablation/pseudo_label.seal
      - .code/ablation/self_supervise.seal
      - .code/ablation/tagged_finetune.seal
    params:
      - ablation.seed
      - ablation.lang
      - ablation.decode
      - ablation.evaluate
      - ablation.scorers
    outs:
      - results/ablation/work/evaluate/sentences.csv
      - results/ablation/work/evaluate/outputs.jsonl
      - results/ablation/work/evaluate/candidates.jsonl
      - results/ablation/work/evaluate/stage.json
      - results/ablation/work/logs/evaluate.json
      - results/ablation/work/logs/evaluate.ipynb
      - results/ablation/run.json:
          cache: false
      - results/ablation/metrics.json:
          cache: false
      - results/ablation/summary.json:
          cache: false
      - results/ablation/intervals.json:
          cache: false
      - results/ablation/gains.json:
          cache: false
      - results/ablation/sentences.csv:
          cache: false
      - results/ablation/losses.csv:
          cache: false
    wdir: ../..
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
      cmd: python -m paralab.study seal ablation ${item}
      deps:
        - results/ablation/work/${item}
      outs:
        - .code/ablation/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
