# Generated from paralab.selective.pipeline by `python -m paralab.study sync`.
stages:
  # Checks a stage's settings and data, and writes the checksums of its code and its files.
  inputs:
    foreach: [auto_tagger, mscoco, comqa, parabank, qqp, atec, table, leak, diversity, together, chinese, cross_lingual]
    do:
      wdir: ../..
      cmd: python -m paralab.study code selective ${item}
      always_changed: true
      outs: [".code/selective/${item}.txt"]

  auto_tagger:
    wdir: ../..
    cmd: python -m paralab.study run selective auto_tagger
    deps: [.code/selective/auto_tagger.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.mscoco, selective.comqa, selective.parabank, selective.auto_tagger]
    outs: [results/selective/auto_tagger: {cache: false}, results/selective/work/auto_tagger: {cache: false}]

  mscoco:
    wdir: ../..
    cmd: python -m paralab.study run selective mscoco
    deps: [.code/selective/mscoco.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.mscoco, selective.auto_tagger]
    outs: [results/selective/mscoco: {cache: false}]

  comqa:
    wdir: ../..
    cmd: python -m paralab.study run selective comqa
    deps: [.code/selective/comqa.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.comqa]
    outs: [results/selective/comqa: {cache: false}]

  parabank:
    wdir: ../..
    cmd: python -m paralab.study run selective parabank
    deps: [.code/selective/parabank.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.parabank]
    outs: [results/selective/parabank: {cache: false}]

  qqp:
    wdir: ../..
    cmd: python -m paralab.study run selective qqp
    deps: [.code/selective/qqp.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.qqp]
    outs: [results/selective/qqp: {cache: false}]

  atec:
    wdir: ../..
    cmd: python -m paralab.study run selective atec
    deps: [.code/selective/atec.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.atec, selective.substitute]
    outs: [results/selective/atec: {cache: false}]

  table:
    wdir: ../..
    cmd: python -m paralab.study run selective table
    deps: [.code/selective/table.txt, results/selective/mscoco, results/selective/comqa, results/selective/parabank, results/selective/qqp, results/selective/atec]
    params: [selective.seed, selective.evaluate, selective.scorers]
    outs: [results/selective/table: {cache: false}]
    metrics: [results/selective/metrics.json: {cache: false}]

  leak:
    wdir: ../..
    cmd: python -m paralab.study run selective leak
    deps: [.code/selective/leak.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.mscoco, selective.comqa, selective.parabank]
    outs: [results/selective/leak: {cache: false}]

  diversity:
    wdir: ../..
    cmd: python -m paralab.study run selective diversity
    deps: [.code/selective/diversity.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.qqp, selective.diversity]
    outs: [results/selective/diversity: {cache: false}]

  together:
    wdir: ../..
    cmd: python -m paralab.study run selective together
    deps: [.code/selective/together.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.qqp, selective.together, ablation]
    outs: [results/selective/together: {cache: false}]

  chinese:
    wdir: ../..
    cmd: python -m paralab.study run selective chinese
    deps: [.code/selective/chinese.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.atec, selective.substitute]
    outs: [results/selective/chinese: {cache: false}]

  cross_lingual:
    wdir: ../..
    cmd: python -m paralab.study run selective cross_lingual
    deps: [.code/selective/cross_lingual.txt]
    params: [selective.seed, selective.evaluate, selective.scorers, selective.pretrain, selective.finetune, selective.beams, selective.launch, selective.qqp, selective.atec, selective.substitute]
    outs: [results/selective/cross_lingual: {cache: false}]
