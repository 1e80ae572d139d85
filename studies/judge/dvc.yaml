# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  fetch:
    foreach:
      - paws
      - tpme
      - snips
      - tatoeba
      - human
      - multipit
      - parabank
      - cola
    do:
      cmd: python -m paralab.study fetch judge ${item}
      always_changed: true
      outs:
        - .code/judge/${item}.json:
            cache: false
      wdir: ../..
  inputs:
    foreach:
      - outputs
      - examples
      - train_judge
      - judge
      - train_checker
      - checker
      - rivals
      - own_rivals
      - evaluate
      - ablation
    do:
      cmd: python -m paralab.study code judge ${item}
      always_changed: true
      outs:
        - .code/judge/${item}.txt:
            cache: false
      wdir: ../..
  outputs:
    cmd: python -m paralab.study run judge outputs
    deps:
      - .code/judge/outputs.txt
      - .code/starter/prepare.seal
      - .code/starter/self_supervise.seal
    params:
      - judge.seed
      - judge.outputs
    outs:
      - results/judge/work/outputs/unlabelled.csv
      - results/judge/work/outputs/stage.json
      - results/judge/work/logs/outputs.json
      - results/judge/work/logs/outputs.ipynb
    wdir: ../..
  examples:
    cmd: python -m paralab.study run judge examples
    deps:
      - .code/judge/examples.txt
      - .code/judge/paws.json
      - .code/judge/tpme.json
      - .code/judge/snips.json
      - .code/judge/tatoeba.json
    params:
      - judge.seed
      - judge.examples
    outs:
      - results/judge/work/examples/judge.jsonl
      - results/judge/work/examples/checker.jsonl
      - results/judge/work/examples/dev.jsonl
      - results/judge/work/examples/stage.json
      - results/judge/work/logs/examples.json
      - results/judge/work/logs/examples.ipynb
      - results/judge/examples/result.json:
          cache: false
    wdir: ../..
  train_judge:
    cmd: python -m paralab.study run judge train_judge
    deps:
      - .code/judge/train_judge.txt
      - .code/judge/examples.seal
    params:
      - judge.seed
      - judge.judge
    outs:
      - results/judge/work/train_judge/model
      - results/judge/work/train_judge/stage.json
      - results/judge/work/logs/train_judge.json
      - results/judge/work/logs/train_judge.ipynb
      - results/judge/train_judge/result.json:
          cache: false
    wdir: ../..
  judge:
    cmd: python -m paralab.study run judge judge
    deps:
      - .code/judge/judge.txt
      - .code/judge/examples.seal
      - .code/judge/train_judge.seal
    params:
      - judge.seed
      - judge.thresholds
    outs:
      - results/judge/work/judge/model
      - results/judge/work/judge/stage.json
      - results/judge/work/logs/judge.json
      - results/judge/work/logs/judge.ipynb
      - results/judge/judge/result.json:
          cache: false
    wdir: ../..
  train_checker:
    cmd: python -m paralab.study run judge train_checker
    deps:
      - .code/judge/train_checker.txt
      - .code/judge/examples.seal
    params:
      - judge.seed
      - judge.checker
    outs:
      - results/judge/work/train_checker/model
      - results/judge/work/train_checker/stage.json
      - results/judge/work/logs/train_checker.json
      - results/judge/work/logs/train_checker.ipynb
      - results/judge/train_checker/result.json:
          cache: false
    wdir: ../..
  checker:
    cmd: python -m paralab.study run judge checker
    deps:
      - .code/judge/checker.txt
      - .code/judge/examples.seal
      - .code/judge/train_checker.seal
    params:
      - judge.seed
      - judge.thresholds
    outs:
      - results/judge/work/checker/model
      - results/judge/work/checker/stage.json
      - results/judge/work/logs/checker.json
      - results/judge/work/logs/checker.ipynb
      - results/judge/checker/result.json:
          cache: false
    wdir: ../..
  rivals:
    cmd: python -m paralab.study run judge rivals
    deps:
      - .code/judge/rivals.txt
      - .code/judge/paws.json
      - .code/judge/tpme.json
      - .code/judge/human.json
      - .code/judge/multipit.json
      - .code/judge/parabank.json
      - .code/judge/cola.json
    params:
      - judge.seed
      - judge.rivals
      - judge.scorers
    outs:
      - results/judge/work/rivals/trials.jsonl
      - results/judge/work/rivals/stage.json
      - results/judge/work/logs/rivals.json
      - results/judge/work/logs/rivals.ipynb
      - results/judge/rivals/result.json:
          cache: false
    wdir: ../..
  own_rivals:
    cmd: python -m paralab.study run judge own_rivals
    deps:
      - .code/judge/own_rivals.txt
      - .code/judge/examples.seal
    params:
      - judge.seed
      - judge.rivals
      - judge.scorers
    outs:
      - results/judge/work/own_rivals/trials.jsonl
      - results/judge/work/own_rivals/stage.json
      - results/judge/work/logs/own_rivals.json
      - results/judge/work/logs/own_rivals.ipynb
      - results/judge/own_rivals/result.json:
          cache: false
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run judge evaluate
    deps:
      - .code/judge/evaluate.txt
      - .code/judge/rivals.seal
      - .code/judge/own_rivals.seal
    params:
      - judge.seed
      - judge.resamples
    outs:
      - results/judge/work/evaluate/trials.jsonl
      - results/judge/work/evaluate/stage.json
      - results/judge/work/logs/evaluate.json
      - results/judge/work/logs/evaluate.ipynb
      - results/judge/evaluate/result.json:
          cache: false
    wdir: ../..
  ablation:
    cmd: python -m paralab.study run judge ablation
    deps:
      - .code/judge/ablation.txt
      - .code/judge/examples.seal
    params:
      - judge.seed
      - judge.resamples
      - judge.scorers
    outs:
      - results/judge/work/ablation/stage.json
      - results/judge/work/logs/ablation.json
      - results/judge/work/logs/ablation.ipynb
      - results/judge/ablation/result.json:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - examples
      - train_judge
      - train_checker
      - rivals
      - own_rivals
    do:
      cmd: python -m paralab.study seal judge ${item}
      deps:
        - results/judge/work/${item}
      outs:
        - .code/judge/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
