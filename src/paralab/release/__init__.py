"""The study `release`, which trains a paraphraser small enough to ship as an adapter."""
