package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/memo"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/embedded"
)

// models are the default embedder and reranker.
type models struct {
	embedder *bert.Model
	vectors  retrieve.VectorFile
	reranker *memo.File
	embedded sync.Map // question: its vector
}

func loadModels(ctx context.Context, cache string) (*models, error) {
	embedder, err := bert.Load(ctx, settings.DefaultEmbedder, bert.Options{})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}
	root, err := disk.Open(cache, "")
	if err != nil {
		return nil, err
	}
	crossEncoder, err := bert.Load(ctx, settings.DefaultReranker, bert.Options{})
	return &models{
		embedder: embedder, vectors: retrieve.VectorFile{Root: root, Name: "vectors/" + settings.FolderFor(settings.DefaultEmbedder)},
		reranker: &memo.File{Root: root, Name: "scores/" + settings.FolderFor(settings.DefaultReranker), Width: 1, Model: crossEncoder.Classify},
	}, err
}

func (m *models) embed(ctx context.Context, texts []string) ([][]float32, error) {
	if known, ok := m.embedded.Load(texts[0]); ok {
		return known.([][]float32), nil
	}
	vectors, err := m.embedder.Embed(ctx, texts)
	m.embedded.Store(texts[0], vectors)
	return vectors, err
}

type question struct {
	Question string
	Answers  []string
	Evidence []struct{ Doc, Quote string }
}

// needs says which evidence a passage is, or "". In a long document only the chunk with the quote is.
func (q question) needs(p *provenance.Passage) string {
	const short = 3 // chunks
	name := path.Base(p.Source.Path)
	for _, evidence := range q.Evidence {
		if evidence.Doc == strings.TrimSuffix(name, path.Ext(name)) &&
			(p.Source.Last-p.Source.First <= short || strings.Contains(p.Text, evidence.Quote[:min(len(evidence.Quote), 40)])) {
			return evidence.Doc
		}
	}
	return ""
}

type set struct {
	name      string
	ledger    ledger.File
	index     retrieve.Backend
	questions []question
	models    *models
}

func loadSet(dir, questions string, m *models) (*set, error) {
	root, err := disk.Open(dir, "")
	if err != nil {
		return nil, err
	}
	s := &set{name: filepath.Base(filepath.Dir(questions)), ledger: ledger.File{Root: root, Name: ".ibid/ledger"}, index: embedded.New(m.vectors), models: m}
	data, err := os.ReadFile(questions)
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var q question
		if err = decoder.Decode(&q); len(q.Evidence) > 0 {
			s.questions = append(s.questions, q)
		}
	}
	slices.SortFunc(s.questions, func(a, b question) int {
		return cmp.Compare(retrieve.VectorKey(a.Question), retrieve.VectorKey(b.Question))
	})
	return s, err
}

func (s *set) engine(withModels bool) retrieve.Engine {
	engine := retrieve.Engine{View: func(read func(*retrieve.Corpus, retrieve.Index) error) error {
		return s.ledger.View(func(tx *ledger.Tx) error {
			index := s.index.Open(tx)
			defer index.Close()
			return read(retrieve.OpenCorpus(tx), index)
		})
	}}
	if withModels {
		engine.Embed, engine.Rerank = s.models.embed, s.models.reranker.Score
	}
	return engine
}

// part returns questions from to to-1, or none if the models cannot read them.
func (s *set) part(withModels bool, from, to int) []question {
	questions := s.questions[min(from, len(s.questions)):min(to, len(s.questions))]
	if len(questions) == 0 || withModels && s.models.embedder.Known(questions[0].Question) < 0.5 {
		return nil
	}
	return questions
}
