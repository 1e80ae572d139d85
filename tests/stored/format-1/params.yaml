format: 1

starter:
  seed: 0
  lang: en
  backbone: google-t5/t5-small
  prepare:
    corpus: starter
    path: null
    column: null
    train: 1100
    dev: 20
    test: 60
    max_words: 40
  corrupt:
    variant: delete_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 2
    batch_size: 32
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    block_cases: true
    block_inflections: false
    block_closed_class: false
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 500
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
  self_supervise:
    epochs: 1
    batch_size: 16
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    reverse: true
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.0005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 50
    untagged_share: 0.25
  evaluate:
    split: test
    judge: facebook/bart-large-mnli
    judged: 40
    resamples: 1000
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

