package retrieve

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
)

// CrossEncoder reads a question beside each passage.
type CrossEncoder interface {
	// Score returns a logit for each passage: the higher, the better it answers.
	Score(ctx context.Context, question string, passages []string) ([]float32, error)
	// Known returns the share of a text's letters that the model can read.
	Known(text string) float64
}

// Reranker scores passages with a cross-encoder. It is safe for concurrent use.
type Reranker struct {
	Model CrossEncoder
	// CacheFile, if set, keeps scores between runs, as little-endian records of
	// a uint64 hash of the question and the passage, and a float32.
	CacheFile string

	mutex sync.Mutex
	cache map[uint64]float32
}

const scoreSize = 12

// Score returns the model's logit for each passage.
func (r *Reranker) Score(ctx context.Context, question string, passages []string) ([]float32, error) {
	if r.CacheFile == "" {
		return r.Model.Score(ctx, question, passages)
	}
	scores := make([]float32, len(passages))
	var places []int
	var keys []uint64
	var unscored []string
	r.mutex.Lock()
	r.load()
	for i, passage := range passages {
		key, known := VectorKey(question+"\x00"+passage), false
		if scores[i], known = r.cache[key]; !known {
			places, keys, unscored = append(places, i), append(keys, key), append(unscored, passage)
		}
	}
	r.mutex.Unlock()
	if len(unscored) == 0 {
		return scores, nil
	}
	fresh, err := r.Model.Score(ctx, question, unscored)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		scores[place] = fresh[i]
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return scores, r.store(keys, fresh)
}

func (r *Reranker) load() {
	if r.cache != nil {
		return
	}
	data, _ := os.ReadFile(r.CacheFile) // an unreadable cache is an empty one
	if torn := len(data) % scoreSize; torn > 0 {
		_ = os.Truncate(r.CacheFile, int64(len(data)-torn))
	}
	r.cache = make(map[uint64]float32, len(data)/scoreSize)
	for ; len(data) >= scoreSize; data = data[scoreSize:] {
		r.cache[binary.LittleEndian.Uint64(data)] = math.Float32frombits(binary.LittleEndian.Uint32(data[8:]))
	}
}

func (r *Reranker) store(keys []uint64, scores []float32) error {
	var data []byte
	for i, key := range keys {
		r.cache[key] = scores[i]
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(data, key), math.Float32bits(scores[i]))
	}
	if err := os.MkdirAll(filepath.Dir(r.CacheFile), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(r.CacheFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
