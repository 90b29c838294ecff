package llmtest

import (
	"encoding/json"
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Judging reports whether a call is the second judge's.
func (r Request) Judging() bool {
	return strings.HasPrefix(r.System, "You check statements against sources.")
}

// Judge plays a second judge that says of each statement what verdict returns.
func Judge(verdict func(source, statement string) string) Handler {
	return func(r Request) Reply {
		type item struct {
			Number    int    `json:"number"`
			Source    string `json:"source,omitempty"`
			Statement string `json:"statement,omitempty"`
			Verdict   string `json:"verdict"`
		}
		var items []item
		if err := json.NewDecoder(strings.NewReader(r.User)).Decode(&items); err != nil {
			return Text(err.Error())
		}
		for i, asked := range items {
			items[i] = item{Number: asked.Number, Verdict: verdict(asked.Source, asked.Statement)}
		}
		return JSON(struct {
			Verdicts []item `json:"verdicts"`
		}{items})
	}
}

// SharesWords is a credulous verdict: a statement is supported if its source has two thirds of its longer words.
func SharesWords(source, statement string) string {
	const stem = 4 // bytes
	words := slices.DeleteFunc(word.FindAllString(strings.ToLower(statement), -1), func(w string) bool { return len(w) < 3 })
	all := len(words)
	lacking := slices.DeleteFunc(words, func(w string) bool { return strings.Contains(strings.ToLower(source), w[:min(len(w), stem)]) })
	if len(lacking)*3 > all {
		return "unsupported"
	}
	return "supported"
}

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
