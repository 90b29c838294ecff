"""Prints how many pairs a second PyTorch judges on one thread: those of BenchmarkJudge, singly and in batches.

    python torch_rate.py
"""
import subprocess
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

torch.set_num_threads(1)
root = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
with open(root + "/src/testdata/Isaac.Newton-Opticks.txt", encoding="utf-8") as file:
    words = file.read().split()[2000:]
premises = [" ".join(words[60 * i:60 * i + 60]) for i in range(16)]
statements = [" ".join(words[60 * i:60 * i + 20]) for i in range(16)]

tokenizer = AutoTokenizer.from_pretrained(JUDGE)
model = AutoModelForSequenceClassification.from_pretrained(JUDGE, dtype=torch.float32)


def rate(batch):
    start = time.perf_counter()
    with torch.inference_mode():
        for at in range(0, 16, batch):
            model(**tokenizer(premises[at:at + batch], statements[at:at + batch], padding=True, return_tensors="pt"))
    return 16 / (time.perf_counter() - start)


rate(16)  # warms up
print("  ".join(f"{batch} at a time: {rate(batch):.2f}" for batch in (1, 4, 16)))
