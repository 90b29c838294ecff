"""Writes reference.jsonl: what sentence-transformers and transformers make of some awkward texts.

    python reference.py > reference.jsonl

Given a JSON list of other texts, it uses those; point BERT_REFERENCE at the
output to test against them.
"""
import json
import sys

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

EMBEDDERS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
JUDGES = ["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"]
STATEMENT = "The invoice is due within a month."
QUERY = "When is the invoice due?"
texts = [
    "",
    "Invoices are due net 30, with 2% off within 10 days.",
    "Kutúzov's naïve cafe\u0301 in İstanbul: ΟΔΟΣ, Straße, ﬁne ½ Ｗｉｄｅ… Привет 한국어 हिन्दी",
    "青松物流應於收到發票後三十日內付款。ありがとう 👍🏽 👨‍👩‍👧 𠮷",
    'func (s *Server) Serve(l net.Listener) error {\r\n\treturn "\\n" // a\u200bb\u00a0c\x07\n}' + "x" * 120,
    "The whale rose, and the boats gave chase until dark. " * 60,
]
if len(sys.argv) > 1:
    with open(sys.argv[1], encoding="utf-8") as file:
        texts = json.load(file)
    EMBEDDERS += ["sentence-transformers/all-MiniLM-L12-v2", "intfloat/e5-small-v2"]


def write(**row):
    print(json.dumps(row, separators=(",", ":")))


for name in EMBEDDERS:
    model = SentenceTransformer(name)
    for text, vector in zip(texts, model.encode(texts, batch_size=4, normalize_embeddings=True)):
        ids = model.tokenizer(text, truncation=True, max_length=model.max_seq_length)["input_ids"]
        write(model=name, text=text, ids=ids, vector=[round(float(v), 5) for v in vector])

model = CrossEncoder(RERANKER)
for text, logit in zip(texts, model.predict([(QUERY, text) for text in texts], batch_size=4)):
    ids = model.tokenizer([QUERY], [text], truncation=True, max_length=512)["input_ids"][0]
    write(model=RERANKER, query=QUERY, text=text, ids=ids, logit=round(float(logit), 4))

for name in JUDGES:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
    for text in texts:
        pair = tokenizer([text], [STATEMENT], truncation=True, max_length=512, return_tensors="pt")
        logits = model(**pair).logits[0].tolist()
        write(model=name, query=text, text=STATEMENT, ids=pair["input_ids"][0].tolist(), logits=[round(v, 4) for v in logits])
