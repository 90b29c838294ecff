package llmtest

import (
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Dimensions is the length of a BagOfWords vector.
const Dimensions = 256

var word = regexp.MustCompile(`\p{Han}|[^\p{Han}\p{P}\p{S}\p{Z}\s]+`)

// BagOfWords counts a text's words, and its Chinese characters, into hashed
// buckets, so that texts which share words lie close. The vector is never zero.
func BagOfWords(text string) []float32 {
	v := make([]float32, Dimensions)
	words := word.FindAllString(strings.ToLower(text), -1)
	if len(words) == 0 {
		v[0] = 1
	}
	for _, w := range words {
		v[crc32.ChecksumIEEE([]byte(w))%Dimensions]++
	}
	return v
}

// embeddings lists the vectors last first, as a server is free to.
func embeddings(texts []string, embed func(string) []float32) Reply {
	var resp openai.EmbeddingResponse
	for i, text := range slices.Backward(texts) {
		resp.Data = append(resp.Data, openai.Embedding{Index: i, Embedding: embed(text)})
	}
	return Raw(http.StatusOK, marshal(resp))
}
