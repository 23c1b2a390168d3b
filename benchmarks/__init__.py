"""Speed and accuracy, each figure beside its peer: `python -m benchmarks.run CORPORA [TOPIC...]`."""
