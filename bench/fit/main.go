// Command fit fits the weights that rank passages, or those that rank an
// answer's sentences, and writes them as that package's weights.tsv.
//
//	go run ./bench/fit -cache DIR -o retrieve/walk/weights.tsv WORKSPACE=QUESTIONS...
//	go run ./bench/fit -cache DIR -o retrieve/answer/weights.tsv -sentences -n 500 WORKSPACE=QUESTIONS...
//
// Each workspace holds a data set's corpus, a file for each document, as
// `ibid bench` builds it. Only the first -n answerable questions of each set,
// in an order that their text decides, are fitted to; the others are held out.
// It reads those ledgers, runs the default models, and writes only the cache and the table.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"strconv"
	"strings"
)

// job is one fit.
type job struct {
	sets                 []*set
	fitted, held, rounds int
	columns              string
}

func (j job) fits(column int) bool { return strings.Contains(j.columns, strconv.Itoa(column)) }

func main() {
	var j job
	flag.IntVar(&j.fitted, "n", 150, "questions of each set to fit to")
	flag.IntVar(&j.held, "held", 150, "held-out questions of each set to report on")
	flag.IntVar(&j.rounds, "rounds", 2, "times to search with the weights so far and fit again")
	flag.StringVar(&j.columns, "columns", "012345", "the `columns` of the table to fit, as digits")
	cache := flag.String("cache", "", "the `folder` of shared vectors and reranker scores")
	sentences := flag.Bool("sentences", false, "fit the weights of sentences, not of passages")
	out := flag.String("o", "weights.tsv", "the `file` to write")
	flag.Parse()
	if err := j.run(context.Background(), *cache, *sentences, *out); err != nil {
		log.Fatal(err)
	}
}

func (j job) run(ctx context.Context, cache string, sentences bool, out string) error {
	models, err := loadModels(ctx, cache)
	if err != nil {
		return err
	}
	for _, arg := range flag.Args() {
		dir, questions, _ := strings.Cut(arg, "=")
		s, err := loadSet(dir, questions, models)
		if err != nil {
			return err
		}
		j.sets = append(j.sets, s)
	}
	fit := j.fitPassages
	if sentences {
		fit = j.fitSentences
	}
	table, err := fit(ctx)
	if err != nil {
		return err
	}
	return os.WriteFile(out, []byte(table.String()), 0o644)
}
