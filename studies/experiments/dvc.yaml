# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  fetch:
    foreach:
      - human
      - multipit
      - parabank
      - german
      - wordnet
      - peers
      - paranmt
    do:
      cmd: python -m paralab.study fetch experiments ${item}
      always_changed: true
      outs:
        - .code/experiments/${item}.json:
            cache: false
      wdir: ../..
  inputs:
    foreach:
      - search
      - seeds
      - corruption
      - syntax
      - grammar
      - self_supervision
      - blocking
      - metric
      - agreement
      - untrained
      - ratings
      - baselines
      - candidates
      - paper_recipe
      - filtered
      - decoder_only
      - headline
      - first_questions
      - failures
      - transfer
      - peers
    do:
      cmd: python -m paralab.study code experiments ${item}
      always_changed: true
      outs:
        - .code/experiments/${item}.txt:
            cache: false
      wdir: ../..
  search:
    cmd: python -m paralab.study run experiments search
    deps:
      - .code/experiments/search.txt
      - .code/ablation/corpus.json
    params:
      - ablation
      - experiments.search.trials
    outs:
      - results/experiments/work/search/sentences.csv
      - results/experiments/work/search/stage.json
      - results/experiments/work/logs/search.json
      - results/experiments/work/logs/search.ipynb
      - results/experiments/search/result.json:
          cache: false
    wdir: ../..
  seeds:
    cmd: python -m paralab.study run experiments seeds
    deps:
      - .code/experiments/seeds.txt
      - .code/ablation/corpus.json
      - .code/ablation/prepare.seal
      - .code/ablation/corrupt.seal
      - .code/ablation/adapt.seal
      - .code/ablation/pseudo_label.seal
      - .code/ablation/self_supervise.seal
    params:
      - ablation
      - experiments.seeds
    outs:
      - results/experiments/work/seeds/sentences.csv
      - results/experiments/work/seeds/stage.json
      - results/experiments/work/logs/seeds.json
      - results/experiments/work/logs/seeds.ipynb
      - results/experiments/seeds/result.json:
          cache: false
    wdir: ../..
  corruption:
    cmd: python -m paralab.study run experiments corruption
    deps:
      - .code/experiments/corruption.txt
      - .code/ablation/corpus.json
      - .code/ablation/prepare.seal
      - .code/ablation/corrupt.seal
      - .code/ablation/adapt.seal
      - .code/ablation/pseudo_label.seal
      - .code/ablation/self_supervise.seal
      - results/experiments/seeds/result.json
    params:
      - ablation
    outs:
      - results/experiments/work/corruption/sentences.csv
      - results/experiments/work/corruption/models
      - results/experiments/work/corruption/stage.json
      - results/experiments/work/logs/corruption.json
      - results/experiments/work/logs/corruption.ipynb
      - results/experiments/corruption/result.json:
          cache: false
    wdir: ../..
  syntax:
    cmd: python -m paralab.study run experiments syntax
    deps:
      - .code/experiments/syntax.txt
      - .code/ablation/prepare.seal
      - .code/experiments/corruption.seal
      - results/experiments/seeds/result.json
    params:
      - ablation
    outs:
      - results/experiments/work/syntax/sentences.csv
      - results/experiments/work/syntax/stage.json
      - results/experiments/work/logs/syntax.json
      - results/experiments/work/logs/syntax.ipynb
      - results/experiments/syntax/result.json:
          cache: false
    wdir: ../..
  grammar:
    cmd: python -m paralab.study run experiments grammar
    deps:
      - .code/experiments/grammar.txt
      - .code/ablation/prepare.seal
      - .code/experiments/corruption.seal
      - results/experiments/seeds/result.json
    params:
      - ablation
      - experiments.grammar
    outs:
      - results/experiments/work/grammar/sentences.csv
      - results/experiments/work/grammar/stage.json
      - results/experiments/work/logs/grammar.json
      - results/experiments/work/logs/grammar.ipynb
      - results/experiments/grammar/result.json:
          cache: false
    wdir: ../..
  self_supervision:
    cmd: python -m paralab.study run experiments self_supervision
    deps:
      - .code/experiments/self_supervision.txt
      - .code/ablation/corpus.json
      - .code/ablation/prepare.seal
      - .code/ablation/corrupt.seal
      - .code/ablation/adapt.seal
      - .code/ablation/pseudo_label.seal
      - .code/ablation/self_supervise.seal
      - results/experiments/seeds/result.json
    params:
      - ablation
    outs:
      - results/experiments/work/self_supervision/sentences.csv
      - results/experiments/work/self_supervision/stage.json
      - results/experiments/work/logs/self_supervision.json
      - results/experiments/work/logs/self_supervision.ipynb
      - results/experiments/self_supervision/result.json:
          cache: false
    wdir: ../..
  blocking:
    cmd: python -m paralab.study run experiments blocking
    deps:
      - .code/experiments/blocking.txt
      - .code/ablation/prepare.seal
      - .code/ablation/self_supervise.seal
    params:
      - ablation
      - experiments.blocking
    outs:
      - results/experiments/work/blocking/sentences.csv
      - results/experiments/work/blocking/stage.json
      - results/experiments/work/logs/blocking.json
      - results/experiments/work/logs/blocking.ipynb
      - results/experiments/blocking/result.json:
          cache: false
    wdir: ../..
  metric:
    cmd: python -m paralab.study run experiments metric
    deps:
      - .code/experiments/metric.txt
      - .code/ablation/corpus.json
    params:
      - ablation
      - experiments.metric
    outs:
      - results/experiments/work/metric/sentences.csv
      - results/experiments/work/metric/stage.json
      - results/experiments/work/logs/metric.json
      - results/experiments/work/logs/metric.ipynb
      - results/experiments/metric/result.json:
          cache: false
    wdir: ../..
  agreement:
    cmd: python -m paralab.study run experiments agreement
    deps:
      - .code/experiments/agreement.txt
      - .code/experiments/human.json
      - .code/experiments/multipit.json
      - .code/experiments/parabank.json
    params:
      - ablation
      - experiments.agreement
    outs:
      - results/experiments/work/agreement/sentences.csv
      - results/experiments/work/agreement/stage.json
      - results/experiments/work/logs/agreement.json
      - results/experiments/work/logs/agreement.ipynb
      - results/experiments/agreement/result.json:
          cache: false
    wdir: ../..
  untrained:
    cmd: python -m paralab.study run experiments untrained
    deps:
      - .code/experiments/untrained.txt
      - .code/experiments/german.json
      - .code/ablation/prepare.seal
      - .code/ablation/self_supervise.seal
    params:
      - ablation
      - experiments.untrained
    outs:
      - results/experiments/work/untrained/sentences.csv
      - results/experiments/work/untrained/stage.json
      - results/experiments/work/logs/untrained.json
      - results/experiments/work/logs/untrained.ipynb
      - results/experiments/untrained/result.json:
          cache: false
    wdir: ../..
  ratings:
    cmd: python -m paralab.study run experiments ratings
    deps:
      - .code/experiments/ratings.txt
      - .code/starter/evaluate.seal
    params:
      - starter
      - experiments.ratings.study
      - experiments.ratings.items
    outs:
      - results/experiments/work/ratings/sentences.csv
      - results/experiments/work/ratings/stage.json
      - results/experiments/work/logs/ratings.json
      - results/experiments/work/logs/ratings.ipynb
      - results/experiments/ratings/result.json:
          cache: false
      - results/experiments/ratings/head_to_head.csv:
          cache: false
      - results/experiments/ratings/likert.csv:
          cache: false
    wdir: ../..
  baselines:
    cmd: python -m paralab.study run experiments baselines
    deps:
      - .code/experiments/baselines.txt
      - .code/qqp/corpus.json
      - .code/experiments/wordnet.json
      - results/experiments/seeds/result.json
    params:
      - qqp
      - experiments.baselines
    outs:
      - results/experiments/work/baselines/sentences.csv
      - results/experiments/work/baselines/stage.json
      - results/experiments/work/logs/baselines.json
      - results/experiments/work/logs/baselines.ipynb
      - results/experiments/baselines/result.json:
          cache: false
      - results/experiments/baselines/sentences.csv:
          cache: false
    wdir: ../..
  candidates:
    cmd: python -m paralab.study run experiments candidates
    deps:
      - .code/experiments/candidates.txt
      - .code/qqp/prepare.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/evaluate.seal
    params:
      - qqp
      - experiments.candidates
    outs:
      - results/experiments/work/candidates/sentences.csv
      - results/experiments/work/candidates/stage.json
      - results/experiments/work/logs/candidates.json
      - results/experiments/work/logs/candidates.ipynb
      - results/experiments/candidates/result.json:
          cache: false
      - results/experiments/candidates/sentences.csv:
          cache: false
    wdir: ../..
  paper_recipe:
    cmd: python -m paralab.study run experiments paper_recipe
    deps:
      - .code/experiments/paper_recipe.txt
      - .code/qqp/corpus.json
    params:
      - qqp
      - experiments.paper_recipe
    outs:
      - results/experiments/work/paper_recipe/sentences.csv
      - results/experiments/work/paper_recipe/stage.json
      - results/experiments/work/logs/paper_recipe.json
      - results/experiments/work/logs/paper_recipe.ipynb
      - results/experiments/paper_recipe/result.json:
          cache: false
      - results/experiments/paper_recipe/sentences.csv:
          cache: false
    wdir: ../..
  filtered:
    cmd: python -m paralab.study run experiments filtered
    deps:
      - .code/experiments/filtered.txt
      - .code/qqp/corpus.json
    params:
      - qqp
      - experiments.filtered
    outs:
      - results/experiments/work/filtered/sentences.csv
      - results/experiments/work/filtered/stage.json
      - results/experiments/work/logs/filtered.json
      - results/experiments/work/logs/filtered.ipynb
      - results/experiments/filtered/result.json:
          cache: false
      - results/experiments/filtered/sentences.csv:
          cache: false
    wdir: ../..
  decoder_only:
    cmd: python -m paralab.study run experiments decoder_only
    deps:
      - .code/experiments/decoder_only.txt
      - .code/qqp/corpus.json
    params:
      - qqp
      - experiments.decoder_only
    outs:
      - results/experiments/work/decoder_only/sentences.csv
      - results/experiments/work/decoder_only/stage.json
      - results/experiments/work/logs/decoder_only.json
      - results/experiments/work/logs/decoder_only.ipynb
      - results/experiments/decoder_only/result.json:
          cache: false
      - results/experiments/decoder_only/sentences.csv:
          cache: false
    wdir: ../..
  headline:
    cmd: python -m paralab.study run experiments headline
    deps:
      - .code/experiments/headline.txt
      - results/qqp/sentences.csv
      - results/experiments/baselines/sentences.csv
      - results/experiments/candidates/sentences.csv
      - results/experiments/paper_recipe/sentences.csv
      - results/experiments/filtered/sentences.csv
      - results/experiments/decoder_only/sentences.csv
      - results/experiments/seeds/result.json
    params:
      - qqp
    outs:
      - results/experiments/work/headline/sentences.csv
      - results/experiments/work/headline/stage.json
      - results/experiments/work/logs/headline.json
      - results/experiments/work/logs/headline.ipynb
      - results/experiments/headline/result.json:
          cache: false
    wdir: ../..
  first_questions:
    cmd: python -m paralab.study run experiments first_questions
    deps:
      - .code/experiments/first_questions.txt
      - .code/qqp/corpus.json
      - .code/qqp/prepare.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/evaluate.seal
    params:
      - qqp
    outs:
      - results/experiments/work/first_questions/sentences.csv
      - results/experiments/work/first_questions/stage.json
      - results/experiments/work/logs/first_questions.json
      - results/experiments/work/logs/first_questions.ipynb
      - results/experiments/first_questions/result.json:
          cache: false
    wdir: ../..
  failures:
    cmd: python -m paralab.study run experiments failures
    deps:
      - .code/experiments/failures.txt
      - .code/qqp/prepare.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/evaluate.seal
    params:
      - qqp
    outs:
      - results/experiments/work/failures/sentences.csv
      - results/experiments/work/failures/stage.json
      - results/experiments/work/logs/failures.json
      - results/experiments/work/logs/failures.ipynb
      - results/experiments/failures/result.json:
          cache: false
    wdir: ../..
  transfer:
    cmd: python -m paralab.study run experiments transfer
    deps:
      - .code/experiments/transfer.txt
      - .code/qqp/prepare.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/evaluate.seal
      - .code/paranmt/prepare.seal
      - .code/paranmt/self_supervise.seal
      - .code/paranmt/evaluate.seal
      - results/experiments/seeds/result.json
    params:
      - qqp
      - paranmt
    outs:
      - results/experiments/work/transfer/sentences.csv
      - results/experiments/work/transfer/stage.json
      - results/experiments/work/logs/transfer.json
      - results/experiments/work/logs/transfer.ipynb
      - results/experiments/transfer/result.json:
          cache: false
    wdir: ../..
  peers:
    cmd: python -m paralab.study run experiments peers
    deps:
      - .code/experiments/peers.txt
      - .code/experiments/peers.json
      - .code/experiments/paranmt.json
      - .code/qqp/prepare.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/evaluate.seal
      - .code/paranmt/prepare.seal
      - .code/paranmt/self_supervise.seal
      - .code/paranmt/evaluate.seal
    params:
      - qqp
      - paranmt
      - experiments.peers
    outs:
      - results/experiments/work/peers/sentences.csv
      - results/experiments/work/peers/stage.json
      - results/experiments/work/logs/peers.json
      - results/experiments/work/logs/peers.ipynb
      - results/experiments/peers/result.json:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - corruption
    do:
      cmd: python -m paralab.study seal experiments ${item}
      deps:
        - results/experiments/work/${item}
      outs:
        - .code/experiments/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
