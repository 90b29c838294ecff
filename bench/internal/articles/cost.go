package articles

import (
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

// Cost is what log.md says that compiling took. An agent's or a person's writing is not in it.
type Cost struct {
	Runs             int `json:"runs"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

func compileCost(c *lab.Corpus) (Cost, error) {
	file, err := c.OpenFile("log.md")
	if errors.Is(err, fs.ErrNotExist) {
		return Cost{}, nil
	} else if err != nil {
		return Cost{}, err
	}
	defer file.Close()
	log, err := io.ReadAll(file)
	return readCost(string(log)), err
}

var loggedTokens = lazy.Regexp(`(\d[\d,]*) prompt and (\d[\d,]*) completion tokens`)

func readCost(log string) (cost Cost) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(strings.ReplaceAll(digits, ",", ""))
		return n
	}
	for entry := range strings.SplitSeq(log, "\n## [") {
		heading, details, _ := strings.Cut(entry, "\n")
		if match := loggedTokens().FindStringSubmatch(details); match != nil && strings.Contains(heading, "] compile | ") {
			cost = Cost{cost.Runs + 1, cost.PromptTokens + number(match[1]), cost.CompletionTokens + number(match[2])}
		}
	}
	return cost
}
